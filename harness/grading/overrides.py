"""The teacher's own decisions: which source to judge, a score, a note, a line of the roster."""

import os
from pathlib import Path
from typing import NamedTuple

from harness.support.yamlfile import Node, load_yaml

VERSION = 1
STARTER = f"""\
# Your own decisions. Every run of `harness grade` applies this file, and none changes it.
version: {VERSION}
students:
#  "an id or name from grades.csv":
#    source: src/main.py    # the file to judge
#    score: 85              # in place of the judge's score
#    note: Appeal granted.  # shown in the gradebook, and to the student
#    roster: 20251234       # their id, login or e-mail address in the roster
"""


class Override(NamedTuple):
    student: str
    place: Node  # for errors that only show once the class is known
    source: str = ""
    score: float | None = None
    note: str = ""
    roster: str = ""


def load_overrides(path: Path, *, required: bool) -> list[Override]:
    if not required and not os.path.lexists(path):
        return []
    top = load_yaml(path).mapping(("version", "students"))
    if "version" in top:
        top["version"].require_version(VERSION)
    students = top["students"].mapping() if "students" in top else {}
    return [_read(student, node) for student, node in students.items()]


def _read(student: str, node: Node) -> Override:
    given = node.mapping(("source", "score", "note", "roster"))
    fields = {key: value for key, value in given.items() if not value.is_empty}
    texts = {key: value.text().strip() for key, value in fields.items() if key != "score"}
    score = fields["score"].number(0, 1_000_000) if "score" in fields else None
    return Override(student.strip(), node, score=score, **texts)
