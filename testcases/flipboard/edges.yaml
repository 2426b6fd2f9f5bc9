version: 1
description: Where counters carry, and the top of the range.
points: 40
k:
  - {powers_of: 2, times: [1, 3], offsets: [-1, 0, 1]}
  - {powers_of: 3, times: [1, 2], offsets: [-1, 0, 1]}
  - 999997..1000000
