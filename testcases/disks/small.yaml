version: 1
description: A few rings, small enough to follow on paper.
points: 25
tests:
  - {n: 2..4, m: 3..5, t: 1..3, largest: 6, seed: 100, count: 6}
  - {n: 4..8, m: 4..8, t: 3..10, largest: 20, seed: 200, count: 4}
