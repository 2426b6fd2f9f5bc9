"""Count how often the first N - 1 walks pass each crossing, then take walk N alone.

A crossing sends its visitors down and right in turn, so each side gets half of them. An odd
one out goes the way that the sign showed at first, and leaves the sign flipped.
"""


def main():
    height, width, walks = map(int, input().split())
    signs = [bytearray(map(int, input().split())) for _ in range(height)]

    from_above = [walks - 1] + [0] * (width - 1)
    for row in signs:
        from_left = 0
        for column, sign in enumerate(row):
            visits = from_above[column] + from_left
            from_left = (visits + sign) // 2
            from_above[column] = visits - from_left
            row[column] = sign ^ visits % 2

    row = column = 0
    while row < height and column < width:
        if signs[row][column]:
            column += 1
        else:
            row += 1
    print(row + 1, column + 1)


main()
