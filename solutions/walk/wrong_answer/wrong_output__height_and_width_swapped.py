"""Reads W before H, which shows only in a town that is not square."""

import sys

width, height, walks, *signs = map(int, sys.stdin.read().split())  # the mistake
down = [walks - 1] + [0] * width
r = c = 0
while r < height and c < width:
    right = 0
    for j, sign in enumerate(signs[r * width : (r + 1) * width]):
        visits = down[j] + right
        right = (visits + sign) // 2
        down[j] = visits - right
        c += c == j and (visits + sign) % 2
    r += c < width
print(r + 1, c + 1)
