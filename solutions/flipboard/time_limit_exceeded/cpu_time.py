"""Searches for the number of laps, but never adds 1 to its guess."""

print("1 2", "40", "40", "1 1", sep="\n", flush=True)
k = int(input())
laps = 0
while 4 * laps < k:
    guess = laps + 1
