"""Play the turns as stated. Erased numbers become 0.

Mark every equal pair before erasing any, and compare number * count with the total, so that
the average is exact and nothing is ever divided.
"""

from collections import deque

ring_count, size, turns = map(int, input().split())
rings = [deque(map(int, input().split())) for _ in range(ring_count)]
places = [(i, j) for i in range(ring_count) for j in range(size)]

for _ in range(turns):
    multiple, direction, steps = map(int, input().split())
    for ring in rings[multiple - 1 :: multiple]:
        ring.rotate(-steps if direction else steps)

    left = [(i, j) for i, j in places if rings[i][j]]
    marked = set()
    for i, j in left:
        if rings[i][j] == rings[i][(j + 1) % size]:
            marked |= {(i, j), (i, (j + 1) % size)}
        if i + 1 < ring_count and rings[i][j] == rings[i + 1][j]:
            marked |= {(i, j), (i + 1, j)}
    for i, j in marked:
        rings[i][j] = 0

    if not marked:
        total = sum(map(sum, rings))
        for i, j in left:
            scaled = rings[i][j] * len(left)
            rings[i][j] += (scaled < total) - (scaled > total)

print(sum(map(sum, rings)))
