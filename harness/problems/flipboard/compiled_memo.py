"""The simulator's memo in C, for a process that rolls many boards. Built on first need."""

from __future__ import annotations

import ctypes
from functools import cache
from pathlib import Path
from typing import Any

from ...support.libraries import load_library

_MOST_PRESSES = 2**63 - 1
_Ball = ctypes.c_int64 * 3


@cache
def _function() -> Any:
    library = load_library(Path(__file__).with_suffix(".c"))
    return library and library.skip_ahead


def skip_ahead(
    cells: bytearray, width: int, start: int, limit: int, budget: int
) -> tuple[int, int, int, bool] | None:
    """As `simulator._skip_ahead`. None if it declines the board, or cannot be built."""
    compiled = _function()
    if not compiled or limit > _MOST_PRESSES:
        return None
    ball, first_cell = _Ball(start, limit, budget), ctypes.c_ubyte.from_buffer(cells)
    if not compiled(ctypes.byref(first_cell), len(cells), width, ball):
        return None
    return ball[0], ball[1], ball[2], False
