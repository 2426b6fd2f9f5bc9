"""Reads to the end of its input, which stays open until the second board has come."""

import sys

print("1 2", "40", "40", "1 1", sep="\n", flush=True)
k = int(sys.stdin.read())
print("40", "40", sep="\n")
