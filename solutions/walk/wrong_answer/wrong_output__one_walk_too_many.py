"""Counts N earlier walks in place of N - 1, so it reports walk N + 1."""

height, width, walks = map(int, input().split())
down = [walks] + [0] * width  # the mistake
r = c = 0
while r < height and c < width:
    right = 0
    for j, sign in enumerate(map(int, input().split())):
        visits = down[j] + right
        right = (visits + sign) // 2
        down[j] = visits - right
        c += c == j and (visits + sign) % 2
    r += c < width
print(r + 1, c + 1)
