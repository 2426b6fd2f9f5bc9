version: 1
description: The sample from the statement.
points: 5
tests:
  - input: 3 4 3 / 1 0 1 1 / 0 1 0 0 / 1 0 1 0
