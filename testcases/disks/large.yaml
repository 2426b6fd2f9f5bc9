version: 1
description: The largest sizes, with few and with many equal numbers.
points: 40
tests:
  - {n: 50, m: 50, t: 50, seed: 400, count: 3}
  - {n: 50, m: 50, t: 50, largest: 40, seed: 500, count: 2}
  - {n: 50, m: 50, t: 50, largest: 3, seed: 600}
  - {n: 30..49, m: 30..49, t: 30..50, largest: 200, seed: 700, count: 2}
