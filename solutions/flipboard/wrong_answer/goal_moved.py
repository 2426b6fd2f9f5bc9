"""Builds a staircase, and moves the goal to its step k."""

SIDE = 100


def print_board(k):
    cells = [["41"[(row + column) % 2] for column in range(SIDE)] for row in range(SIDE)]
    step = min(k, 2 * SIDE - 2)
    cells[step // 2][(step + 1) // 2] = "0"
    print("\n".join("".join(row) for row in cells + cells))


print(SIDE, SIDE)
print_board(1)
print(1, 1, flush=True)
print_board(int(input()))
