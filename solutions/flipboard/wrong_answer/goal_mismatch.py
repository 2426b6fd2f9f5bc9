"""Mirrors the back, as if the whole board were turned over."""

front = "440"
print("1 3", front, front[::-1], "1 1", sep="\n", flush=True)
