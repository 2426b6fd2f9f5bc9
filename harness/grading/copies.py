"""Flags programs that are the same but for layout and comments."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness.grading.files import extension
from harness.support.source import Source
from harness.support.text import decode, plural

# An unclosed comment or string still matches, so that no input takes quadratic time.
_STRING = r""" "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? """
_SLASH_TOKENS = re.compile(
    rf"//[^\n]* | /\*.*?(?:\*/|\Z) | ({_STRING} | \w+ | [^\s\\])", re.X | re.S
)
_HASH_TOKENS = re.compile(
    rf"""\#[^\n]* | (\"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z) | {_STRING} | \w+ | [^\s\\;])""",
    re.X | re.S,
)
_HASH_COMMENTS = {".py", ".py3", ".pypy", ".rb", ".pl", ".sh", ".r", ".jl"}


def _tokens(name: str, text: str) -> Iterator[str]:
    pattern = _HASH_TOKENS if extension(name) in _HASH_COMMENTS else _SLASH_TOKENS
    end = depth = 0
    for found in pattern.finditer(text):
        token = found[1] or ""
        starts_statement = not depth and (not end or "\n" in text[end : found.start()])
        is_docstring = starts_statement and token.startswith(('"""', "'''"))
        if token and not is_docstring:
            yield token
        end = found.end()
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))


def _mark(name: str, content: bytes) -> str:
    code = "\0".join(_tokens(name, decode(content)))
    return hashlib.sha256(code.encode()).hexdigest()[:20] if code else ""


def marks_of(source: Source) -> list[str]:
    """One mark for each file that holds any code. The files' names do not matter."""
    return sorted({_mark(name, content) for name, content in source.files.items()} - {""})


def shipped_marks(folder: Path) -> dict[str, str]:
    """The solutions that come with the judge, and that any student can therefore read."""
    paths = [path for path in sorted(folder.glob("*/*")) if path.is_file()]
    return {
        _mark(path.name, path.read_bytes()): f"{path.parent.name}/{path.name}" for path in paths
    }


def flag_copies(
    marks: Mapping[str, Sequence[str]], shipped: Mapping[str, str]
) -> dict[str, list[str]]:
    """The flags of each student who has any, given everybody's marks by id."""
    flags: defaultdict[str, list[str]] = defaultdict(list)
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for id, own in marks.items():
        flags[id] += [
            f"same code as the shipped {shipped[mark]}" for mark in own if mark in shipped
        ]
        if own:
            groups[tuple(own)].append(id)
    for group in groups.values():
        for id in group if len(group) > 1 else ():
            named = [other for other in group[:4] if other != id][:3]
            rest = len(group) - 1 - len(named)
            others = f" and {plural(rest, 'other')}" if rest else ""
            flags[id].append(f"same code as {', '.join(named)}{others}")
    return {id: own for id, own in flags.items() if own}
