"""Two arrows face each other, so the ball rolls for ever."""

print("1 3", "420", "420", "1 1", sep="\n", flush=True)
input()
print("420", "420", sep="\n")
