version: 1
description: The largest towns and the most walks.
points: 40
tests:
  - {h: 1000, w: 1000, n: 10^7, seed: 500}
  - {h: 1000, w: 1000, n: 9999999, right: 90, seed: 501}
  - {h: 1000, w: 700, n: 5000000..10^7, seed: 502}
  - {h: 700, w: 1000, n: 5000000..10^7, seed: 503}
