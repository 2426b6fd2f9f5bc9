"""Erases while it scans, so the last of a group of equal numbers survives."""

n, m, turns = map(int, input().split())
cells = {(i, j): int(word) for i in range(1, n + 1) for j, word in enumerate(input().split())}
for _ in range(turns):
    x, d, k = map(int, input().split())
    shift = -k if d else k
    cells = {(i, j if i % x else (j + shift) % m): v for (i, j), v in cells.items()}
    kept = dict(cells)
    for (i, j), v in cells.items():
        beside = [(i, (j - 1) % m), (i, (j + 1) % m)]
        across = [(i - 1, j), (i + 1, j)]
        if v in map(kept.get, beside + across):  # the mistake
            del kept[i, j]
    if kept and kept == cells:
        average = sum(kept.values()) / len(kept)
        kept = {at: v + (v < average) - (v > average) for at, v in kept.items()}
    cells = kept
print(sum(cells.values()))
