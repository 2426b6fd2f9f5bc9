"""Reads a course site's list of students, however it was exported or saved."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.grading.students import fold
from harness.support.errors import UsageError
from harness.support.text import MIB, decode, quote, read_bytes

MAX_BYTES = 32 * MIB
MAX_CELLS = 2_000_000
_MAX_TITLE_ROWS = 20

Role = Literal["given", "family", "name", "key", ""]
_ROLES: dict[Role, re.Pattern[str]] = {
    "given": re.compile(r"(first|given|fore) ?name|first|vorname|prénom"),
    "family": re.compile(r"(last|family|sur) ?name|last|nachname|성"),
    "name": re.compile(
        r"((full|student|display|sortable|vollständiger) ?)?name|student"
        r"|(전체 |학생 )?이름|성명|학생"
    ),
    "key": re.compile(
        r"((sis|github|student|roster|org ?defined|user|login) ?)*"
        r"(id|identifier|number|no|user ?name|login|net ?id)( number)?|github|(student )?e ?mail.*"
        r"|학번|.*아이디|식별자|이메일.*|사용자 ?(명|이름|id)|id 번호|matrikelnummer"
    ),
}


@dataclass(frozen=True)
class Roster:
    header: list[str]
    lines: list[list[str]]  # each as wide as the header
    roles: list[Role]  # of each column

    def cells(self, line: int, role: Role) -> list[str]:
        pairs = zip(self.roles, self.lines[line], strict=True)
        return [cell.strip() for its_role, cell in pairs if its_role == role and cell.strip()]

    def is_points_line(self, line: int) -> bool:
        """Canvas puts each assignment's maximum on a line of its own, under the header."""
        return any(fold(cell) == "points possible" for cell in self.lines[line][:2])

    def is_student(self, line: int) -> bool:
        return any(map(str.isalnum, self.name(line))) and not self.is_points_line(line)

    def name(self, line: int) -> str:
        parts = " ".join(self.cells(line, "given") + self.cells(line, "family"))
        return next(filter(None, (*self.cells(line, "name"), parts, *self.cells(line, "key"))), "")


def _roles(header: list[str]) -> list[Role]:
    titles = [" ".join(re.findall(r"[^\W_]+", fold(cell))) for cell in header]
    roles: list[Role] = [
        next((role for role, pattern in _ROLES.items() if pattern.fullmatch(title)), "")
        for title in titles
    ]
    if "family" in roles and "given" not in roles:  # then "Name" or "이름" is the given name
        roles = ["given" if role == "name" else role for role in roles]
    return roles


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    spaced = f'{delimiter} "' in text  # as typed by hand: 7, "Doe, Jane"
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=spaced)


def load_roster(path: Path) -> Roster:
    data = read_bytes(path, MAX_BYTES)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path}: this is a workbook. Save it as CSV, and name that file.")
    text = decode(data).replace("\0", "")
    csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds whole essays
    # The header is the line that names the most known columns, under whichever separator.
    known, _, start, delimiter = max(
        (
            (sum(map(bool, _roles(cells))), len(cells), -index, delimiter)
            for delimiter in ",;\t|"
            for index, cells in enumerate(
                itertools.islice(_reader(text, delimiter), _MAX_TITLE_ROWS)
            )
        ),
        key=lambda guess: (guess[0], guess[2], guess[1]),
        default=(0, 0, 0, ","),
    )
    if not known:
        raise UsageError(
            f"{path}:1: no column says who the students are. Add a first line that calls one "
            "column ID, Username, Email or Name."
        )
    rows = itertools.islice(_reader(text, delimiter), -start, None)
    header, *lines = (cells for cells in rows if any(map(str.strip, cells)))
    width = max(map(len, (header, *lines)))
    if width * len(lines) > MAX_CELLS:
        raise UsageError(f"{path}: more than the limit of {MAX_CELLS} cells. Drop some columns.")
    header, *lines = (cells + [""] * (width - len(cells)) for cells in (header, *lines))
    roster = Roster(header, lines, _roles(header))
    for cells in lines:
        for role, cell in zip(roster.roles, cells, strict=True):
            if role and "\n" in cell.strip():
                line = text.count("\n", 0, max(text.find(cell), 0)) + 1
                raise UsageError(
                    f"{path}:{line}: {quote(cell)} runs over several lines. Close its quote."
                )
    if not any(map(roster.is_student, range(len(lines)))):
        raise UsageError(f"{path}: lists no students under its header. Export it again.")
    return roster
