version: 1
description: Every k up to 100.
points: 30
k:
  - 1..100
