"""Asks for a board far larger than 100 by 100."""

print(1000000, 1000000, flush=True)
