"""The flip board, solved like making change: k is paid in five kinds of coin. No bits are stored.

A *corridor* is a row of cells `s` that show "left" and hide "right". A ball that is put on the
first is thrown out to the left. Put back each time, it gets one cell further, so a corridor of n
cells bounces it n times, lets it out on the right, and is then as good as new.

Against a wall, a bounce costs 2 presses. If the way back leads through another corridor, a bounce
costs that whole corridor and 6 turns more. Such *towers* of corridors make bounces worth 2, 32,
422, 5492 and 71402 presses. Here is one of height 1, with short corridors, under the top row:

    > > g > > > >     the road: with every gate `g` showing "right", one press reaches the goal
    . v s s s s .     the top corridor: it ends where we change an `s` into "up"
    . v ^ < < . .     the way back
    > s s s ^ . .     the inner corridor, and its wall

Opening a gate costs 3 presses (down, up, right), and each cell left in the top corridor buys one
bounce. Take the dearest bounces first; a detour at the start pays the last 0 to 2 presses.
At most 11 cells change.
"""

DOWN, LEFT, UP, RIGHT, GOAL = "1", "2", "3", "4", "0"
ROWS, COLUMNS = 10, 98
INNER, TOP = 13, 15  # the lengths of corridors

front = [[RIGHT] * COLUMNS for _ in range(ROWS)]
back = [[RIGHT] * COLUMNS for _ in range(ROWS)]


def put(row, column, face, hidden=None, count=1):
    front[row][column : column + count] = face * count
    back[row][column : column + count] = (hidden or face) * count


def build_tower(gate, height):
    """Returns the presses that one bounce of its top corridor costs."""
    put(1, gate, LEFT, RIGHT, count=TOP)
    bounce = 2
    for level in range(1, height + 1):
        row, column = 1 + 2 * level, gate - level
        put(row - 2, column, DOWN)
        put(row - 1, column, DOWN)
        put(row, column, LEFT, RIGHT, count=INNER)
        put(row, column + INNER, UP)
        put(row - 1, column + 2, LEFT, count=INNER - 1)
        put(row - 1, column + 1, UP)
        bounce = INNER * bounce + 6
    return bounce


def print_board():
    print("\n".join("".join(row) for row in front + back))


put(1, 1, UP)
put(0, COLUMNS - 1, GOAL)
coins = [(gate, build_tower(gate, height)) for height, gate in enumerate([3, 21, 40, 60, 81])]
print(ROWS, COLUMNS)
print_board()
print(1, 2, flush=True)

owed = int(input()) - 1
for gate, bounce in reversed(coins):
    if owed >= 3:
        bounces, owed = divmod(owed - 3, bounce)
        put(0, gate, DOWN, RIGHT)
        put(1, gate + bounces, UP)
put(0, 1, [RIGHT, LEFT, DOWN][owed], RIGHT)
print_board()
