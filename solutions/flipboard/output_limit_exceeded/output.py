"""Prints blank lines for ever. They break no rule, until there are too many."""

while True:
    print(" " * 100)
