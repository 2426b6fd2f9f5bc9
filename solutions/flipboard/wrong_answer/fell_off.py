"""Takes 2 for right. It means left."""

print("1 2", "20", "20", "1 1", sep="\n", flush=True)
input()
print("20", "20", sep="\n")
