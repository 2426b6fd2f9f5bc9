"""Adds a cell that bounces the ball for every two presses: right until k = 41, then too many."""

WIDTH = 100


def print_board(k):
    bounces, spare = divmod(min(k, 190) - 1, 2)
    front = "4" + "42"[spare] + "2" * bounces
    print(front.ljust(WIDTH - 1, "4") + "0")
    print("4" * (WIDTH - 1) + "0")


print(1, WIDTH)
print_board(1)
print(1, 2, flush=True)
print_board(int(input()))
