"""Looks k up in a table that is too short, and dies of an IndexError."""

ROWS = ["40"]

print("1 2", "40", "40", "1 1", sep="\n", flush=True)
row = ROWS[int(input())]
print(row, row, sep="\n")
