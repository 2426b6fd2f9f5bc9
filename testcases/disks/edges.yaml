version: 1
description: One rule at a time, and the smallest sizes.
points: 30
tests:
  # Everything is erased, and another turn follows.
  - input: 2 2 2 / 7 7 / 7 7 / 2 0 1 / 2 1 1
  # The average is 3.25, so the 3 gains 1.
  - input: 2 2 1 / 1 3 / 7 2 / 2 0 1
  # The average is exactly 3, so the 3 stays.
  - input: 2 2 1 / 1 3 / 6 2 / 2 0 1
  # Three equal numbers in a row go at once.
  - input: 2 5 1 / 1 9 9 9 2 / 3 4 5 6 7 / 2 0 1
  # A ring's first and last numbers are neighbours.
  - input: 2 4 1 / 9 1 2 9 / 3 4 5 6 / 2 0 1
  # The innermost and outermost rings are not.
  - input: 3 3 1 / 9 1 2 / 3 4 5 / 9 6 7 / 2 0 1
  # The nines meet after a clockwise turn only; then after the other turn only.
  - input: 2 3 1 / 1 9 2 / 9 3 4 / 2 0 1
  - input: 2 3 1 / 1 9 2 / 3 4 9 / 2 1 1
  # One number is left, and is its own average.
  - input: 2 2 3 / 1000 5 / 5 5 / 2 0 1 / 2 0 1 / 2 1 1
  - {n: 2, m: 2, t: 50, seed: 300}
  - {n: 2, m: 50, t: 50, seed: 301}
  - {n: 50, m: 2, t: 50, seed: 302}
  - {n: 50, m: 50, t: 50, largest: 1}
