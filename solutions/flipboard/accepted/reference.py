"""The flip board, solved with a binary counter that counts down.

The board has 3 rows and 22 columns. Only `a` and the 18 switches `s` have two different faces.

    v < v v v ... v v
    > a > s s ... s G
    < ^ ^ < < ... < <

A switch is one bit, lowest first. Showing "down" it is 1, and showing "right" it is 0. The ball
rolls right over the zeros, which flips them to ones, and stops on the first one. It leaves that
downwards, which flips it to zero. That is how 1 is subtracted in binary: 0 0 1 becomes 1 1 0.

The bottom row then brings the ball back, so a lap costs four presses: right, down, left, up.
When every bit is zero, one last press rolls straight through to the goal. A counter that starts
at n therefore takes 4n + 1 presses.

The start `a` adds the 0 to 3 presses that remain. Its back shows "right", and its front sends the
ball on a detour that comes back to it once:

    right   no detour          0 more presses
    left    left, right        1 more (the press to the right is the first lap's own)
    down    down, up           2 more
    up      up, left, down     3 more (then right, as after "left")

The ball never comes back to `a` after that, since laps rejoin the middle row beside it.
Only `a` and the switches depend on k: 19 cells, and 20 may change.
"""

DOWN, LEFT, UP, RIGHT, GOAL = "1", "2", "3", "4", "0"
BITS = 18  # 4 * 2**18 is more than 1,000,000


def print_board(k):
    laps, spare_presses = divmod(k - 1, 4)
    bits = [laps >> place & 1 for place in range(BITS)]
    detour = [RIGHT, LEFT, DOWN, UP][spare_presses]
    front = detour + RIGHT + "".join(DOWN if bit else RIGHT for bit in bits)
    back = RIGHT + RIGHT + "".join(RIGHT if bit else DOWN for bit in bits)
    for middle in (front, back):
        print(DOWN + LEFT + DOWN * 20)
        print(RIGHT + middle + GOAL)
        print(LEFT + UP + UP + LEFT * 19)


print(3, 22)
print_board(1)
print(2, 2, flush=True)  # without the flush, the judge never sees the board and never sends k
print_board(int(input()))
