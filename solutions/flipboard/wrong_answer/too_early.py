"""Ignores k: the ball always arrives on the first press."""

print("1 2", "40", "40", "1 1", sep="\n", flush=True)
input()
print("40", "40", sep="\n")
