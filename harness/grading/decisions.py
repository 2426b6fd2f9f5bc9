"""Lays the roster, the overrides and the flags over what the judge found."""

import re
from collections.abc import Mapping, Sequence

from harness.grading.gradebook import Change, Row
from harness.grading.matching import Matcher
from harness.grading.overrides import Override
from harness.grading.roster import Roster
from harness.grading.students import Directory, Identity, fold
from harness.support.errors import UsageError
from harness.support.text import quote

# Moodle's worksheet: "Submitted for grading - 2 hours 5 mins late"
_LATE_STATUS = re.compile(r"- ([^-]+ late)\b")


class Decisions:
    """Checked against the class before any judging, so that a typing mistake costs no time."""

    def __init__(
        self, students: Sequence[Identity], overrides: Sequence[Override], roster: Roster | None
    ) -> None:
        self._roster = roster
        self._matcher = Matcher(roster) if roster else None
        self._directory = Directory(students)
        self._ids = {who.id for who in students}
        self.overrides: dict[str, Override] = {}  # by id
        self._owner_of: dict[int, Identity] = {}  # by line of the roster
        self._absent_by_id: dict[str, Identity] = {}
        told: dict[str, int] = {}
        for override in overrides:
            if override.roster and roster:
                line = self._line_told(override, told)
                told[self._owner(override).id] = line
        self._line_of, self._unclear = (
            self._matcher.match(students, told) if self._matcher else ({}, set())
        )
        self._absent = self._absentees()
        self._absent_by_id = {who.id: who for who in self._absent.values()}
        self._owner_of = self._absent | {
            self._line_of[who.id]: who for who in students if who.id in self._line_of
        }
        for override in overrides:
            who = self._owner(override)
            if self.overrides.setdefault(who.id, override) is not override:
                override.place.fail(f"{quote(who.id)} has an entry already. Keep one.")

    def find(self, word: str) -> Identity:
        """A student by id or name, or by anything that the roster calls them."""
        if who := self._directory.get(word) or self._absent_by_id.get(word):
            return who
        lines = self._matcher.lines_called(word) & self._owner_of.keys() if self._matcher else ()
        if len(lines) > 1:
            ids = ", ".join(quote(self._owner_of[line].id) for line in sorted(lines)[:10])
            raise UsageError(f"{quote(word)} could be several students. Use an id: {ids}.")
        return self._owner_of[min(lines)] if lines else self._directory.find(word)

    def _owner(self, override: Override) -> Identity:
        try:
            return self.find(override.student)
        except UsageError as error:
            override.place.fail(str(error))

    def _line_told(self, override: Override, told: Mapping[str, int]) -> int:
        assert self._matcher
        lines = self._matcher.lines_called(override.roster)
        if len(lines) != 1:
            override.place.fail(
                f"{len(lines)} lines of the roster match {quote(override.roster)}. "
                "Give an id, a login or an e-mail address that stands there once."
            )
        if min(lines) in told.values():
            override.place.fail(f"{quote(override.roster)} is given to two students. Keep one.")
        return min(lines)

    def _absentees(self) -> dict[int, Identity]:
        absent: dict[int, Identity] = {}
        if roster := self._roster:
            matched, taken = set(self._line_of.values()), set(self._ids)
            for line in filter(roster.is_student, range(len(roster.lines))):
                if line not in matched:
                    id = next(iter(roster.cells(line, "key")), roster.name(line))
                    id = f"{id} (roster row {line + 1})" if id in taken else id
                    taken.add(id)
                    absent[line] = Identity(id, roster.name(line))
        return absent

    def apply(self, judged: Sequence[Row], flags: Mapping[str, Sequence[str]]) -> list[Row]:
        """The same rows completed, and one more for each student of the roster without work."""
        rows = list(judged)
        for row in rows:
            row.flags = flags.get(row.who.id, ())
            row.roster_line = self._line_of.get(row.who.id)
            if self._roster and row.roster_line is not None:
                row.roster_name = self._roster.name(row.roster_line)
                row.late = row.late or _lateness(self._roster, row.roster_line)
            elif self._roster and row.status == "graded":
                row.status = "unmatched"
        for line, who in self._absent.items():
            rows.append(Row(who, attempts=0, roster_line=line))
            rows[-1].status = "unclear" if line in self._unclear else "missing"
        for row in rows:
            if override := self.overrides.get(row.who.id):
                row.given_score, row.note = override.score, override.note
        return rows


def _lateness(roster: Roster, line: int) -> str:
    for title, cell in zip(roster.header, roster.lines[line], strict=True):
        if fold(title) == "status" and (found := _LATE_STATUS.search(cell[:200])):
            return found[1]
    return ""


def changes_since(
    before: Mapping[str, tuple[str, float | None]], rows: Sequence[Row]
) -> list[Change]:
    """Empty on a first run. A student who came or went has no score on the other side."""
    now = {row.who.id: (row.name, row.score) for row in rows}
    changes = [
        Change(id, name, before.get(id, ("", None))[1], now.get(id, ("", None))[1])
        for id, (name, _) in sorted({**before, **now}.items())
    ]
    return [change for change in changes if before and change.before != change.after]
