"""Prints N M again before the second board."""

print("1 2", "40", "40", "1 1", sep="\n", flush=True)
input()
print("1 2", "40", "40", sep="\n")
