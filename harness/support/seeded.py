"""Random values that are the same on every machine and Python version.

`random` promises that only for `random()` itself. Stored k sets depend on these exact values.
"""

import hashlib


class Seeded:
    def __init__(self, seed: int | str) -> None:
        self._seed = seed
        self._draws = 0

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high` inclusive."""
        return low + int.from_bytes(self.bytes(16)) % (high - low + 1)

    def bytes(self, count: int) -> bytes:
        self._draws += 1
        return hashlib.shake_128(f"{self._seed}:{self._draws}".encode()).digest(count)
