"""Sends the odd visitor against the sign, where it should follow it."""

height, width, walks = map(int, input().split())
down = [walks - 1] + [0] * width
r = c = 0
while r < height and c < width:
    right = 0
    for j, sign in enumerate(map(int, input().split())):
        visits = down[j] + right
        right = (visits + 1 - sign) // 2  # the mistake
        down[j] = visits - right
        c += c == j and (visits + sign) % 2
    r += c < width
print(r + 1, c + 1)
