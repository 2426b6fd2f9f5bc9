"""Fills the unused cells with 0, which makes each of them a goal."""

print("2 2", "40", "00", "40", "00", "1 1", sep="\n", flush=True)
