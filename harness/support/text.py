"""Reading text however it was saved, and showing text that cannot be trusted."""

from __future__ import annotations

import codecs
import unicodedata
from pathlib import Path

from .errors import UsageError

MIB = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    # UTF-16 without a mark: mostly ASCII, so every other byte is zero.
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > min(len(data), 400) // 4 and min(even, odd) * 4 < max(even, odd):
        return ["utf-16-le" if odd > even else "utf-16-be"]
    return ["utf-8", "cp949", "cp1252"]


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32, CP949 or CP1252 bytes, with no BOM and LF line ends."""
    encodings = _likely_encodings(data)
    for encoding in encodings:
        try:
            text = data.decode(encoding)
            break
        except UnicodeDecodeError:
            continue
    else:
        text = data.decode(encodings[0], "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    """A user's file of at most `limit` bytes, or a UsageError that says why not."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise UsageError(f"{path}: no such file. Check the name and the folder.") from None
    except IsADirectoryError:
        raise UsageError(f"{path}: this is a folder. Name a file in it.") from None
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(data) > limit:
        raise UsageError(f"{path}: larger than the limit of {limit / MIB:g} MiB for such a file.")
    return data


def read_text(path: Path, limit: int = 16 * MIB) -> str:
    return decode(read_bytes(path, limit))


def decode_output(data: bytes) -> str:
    """What a program printed. It may be cut mid-character, or not be text at all."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        lenient = data.decode("utf-8", "backslashreplace")
    if data.decode("utf-8", "replace").count("\ufffd") * 4 > len(data) - len(
        data.decode("ascii", "ignore")
    ):
        try:
            return data.decode("cp949")
        except UnicodeDecodeError:
            pass
    return lenient


def printable(text: str, *, lines: bool = False) -> str:
    """Escape whatever a terminal would obey. With `lines`, line breaks and tabs stay."""
    if text.isprintable():
        return text
    kept = "\n\t" if lines else ""
    return "".join(
        char
        if char.isprintable() or char in kept or unicodedata.category(char) == "Zs"
        else char.encode("unicode_escape").decode()
        for char in text
    )


def quote(token: bytes | str, width: int = 40) -> str:
    """A piece of a program's output, made short and safe to stand in a message."""
    text = decode_output(token[: width * 4]) if isinstance(token, bytes) else token
    return f'"{printable(text[:width])}{"..." if len(text) > width else ""}"'


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"
