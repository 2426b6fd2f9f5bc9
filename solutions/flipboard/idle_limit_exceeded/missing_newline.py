"""Flushes, but ends no line: the judge cannot know that the last number is complete."""

print("1 2", "40", "40", "1 1", sep="\n", end="", flush=True)
input()
print("\n40\n40")
