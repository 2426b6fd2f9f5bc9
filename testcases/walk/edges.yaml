version: 1
description: One crossing, one row, one column, one walk, and signs that all agree.
points: 30
tests:
  - input: 1 1 1 / 0
  - input: 1 1 1 / 1
  - input: 1 1 2 / 0
  - input: 1 1 10000000 / 1
  - {h: 1, w: 1000, n: 1, right: 100}
  - {h: 1000, w: 1, n: 1, right: 0}
  - {h: 1, w: 1000, n: 8388609, right: 100}
  - {h: 1000, w: 1, n: 8388609, right: 0}
  - {h: 2, w: 1000, n: 9999999, seed: 400}
  - {h: 1000, w: 2, n: 9999999, seed: 401}
  - {h: 60, w: 50, n: 1, seed: 402}
  - {h: 50, w: 60, n: 65536, right: 0}
  - {h: 60, w: 50, n: 65537, right: 100}
