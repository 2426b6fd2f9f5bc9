"""Each file in programs/ is one scenario. Its first line gives the verdict and the reason."""

from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
SCENARIOS = sorted(path for path in PROGRAMS.glob("*.*") if path.suffix != ".h")
COMPILERS = {".c": "gcc", ".cpp": "g++", ".java": "javac", ".py": "python3"}


def expected(path):
    return tuple(path.read_bytes().splitlines()[0].partition(b"expect: ")[2].decode().split())


def time_limit(path):
    """Short where the limit must be reached, to keep the tests quick."""
    return 0.1 if expected(path)[1] in ("cpu-time", "sleeping") else 10
