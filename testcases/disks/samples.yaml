version: 1
description: The samples from the statement.
points: 5
tests:
  - input: 4 4 1 / 1 1 2 3 / 5 2 4 2 / 3 1 3 5 / 2 1 3 2 / 2 0 1
  - input: 4 4 2 / 1 1 2 3 / 5 2 4 2 / 3 1 3 5 / 2 1 3 2 / 2 0 1 / 3 1 3
  - input: 4 4 3 / 1 1 2 3 / 5 2 4 2 / 3 1 3 5 / 2 1 3 2 / 2 0 1 / 3 1 3 / 2 0 2
  - input: 4 4 4 / 1 1 2 3 / 5 2 4 2 / 3 1 3 5 / 2 1 3 2 / 2 0 1 / 3 1 3 / 2 0 2 / 3 1 1
