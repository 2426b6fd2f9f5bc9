version: 1
description: Spread over the whole range.
points: 20
k:
  - {random: 15, seed: 1}
