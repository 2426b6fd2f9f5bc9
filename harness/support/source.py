"""Programs and files as plain values, so that they can be hashed and sent to another machine."""

import hashlib
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


def digest(*parts: object) -> str:
    """A key for values whose repr is the same in every run."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()[:32]


@dataclass(frozen=True)
class Source:
    """A program's files, by relative POSIX path. Text is decoded when it is built."""

    main: str  # the file to compile or run; "" for a folder with `build` or `run` scripts
    files: dict[str, bytes]
    language: str | None = None  # None: by the extension of `main`
    extra_sources: tuple[str, ...] = ()  # further files for the compiler's command line
    links: dict[str, str] = field(default_factory=dict)  # shown beside it: name -> real path

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            self.main, sorted(self.files.items()), self.language, self.extra_sources, self.links
        )


@dataclass(frozen=True)
class Command:
    """A program that is ready to run on this machine: an executable, or `-- COMMAND ARGS`."""

    argv: tuple[str, ...]

    def __str__(self) -> str:
        return shlex.join(self.argv)


@dataclass(frozen=True)
class Data:
    """A test file: on disk until it is needed, or in memory."""

    origin: Path | bytes

    def read(self) -> bytes:
        return self.origin if isinstance(self.origin, bytes) else self.origin.read_bytes()

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()[:32]
