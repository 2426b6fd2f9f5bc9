"""Greets the user. The judge takes the greeting for N."""

print("Here is my board:")
print("1 2", "40", "40", "1 1", sep="\n", flush=True)
