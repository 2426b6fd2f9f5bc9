version: 1
description: A few values, for a quick look after an edit.
points: 10
k: [1, 2, 3, 7, 1000, 10^6]
