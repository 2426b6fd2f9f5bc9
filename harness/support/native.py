"""Builds the judge's own small C parts on first use. Each has a Python stand-in."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

from .paths import cache_folder, draft_beside


def build_native(source: Path, *flag_choices: tuple[str, ...]) -> Path | None:
    """`source` compiled with the first flags that work, or None without a working compiler."""
    identity = repr((source.read_bytes(), flag_choices, os.uname().machine)).encode()
    target = cache_folder("native") / f"{source.stem}-{hashlib.sha256(identity).hexdigest()[:16]}"
    if target.exists():
        return target
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        return None

    import subprocess

    draft = draft_beside(target)
    for flags in flag_choices:
        command = [compiler, "-O2", *flags, "-o", str(draft), str(source)]
        if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0:
            draft.replace(target)
            return target
    return None
