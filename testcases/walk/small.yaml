version: 1
description: Towns small enough to take every walk.
points: 25
tests:
  - {h: 2..4, w: 2..4, n: 2..10, seed: 100, count: 6}
  - {h: 5..20, w: 5..20, n: 10..1000, seed: 200, count: 4}
  - {h: 100, w: 100, n: 1000, seed: 300}
