"""Puts spaces between the digits of a row."""

row = [4, 0]
print(1, 2)
print(*row)
print(*row)
print(1, 1, flush=True)
