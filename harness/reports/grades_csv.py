"""grades.csv: opens right in Excel, and no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterator

from harness.grading.gradebook import Gradebook, Row, points_text
from harness.grading.students import fold
from harness.support.text import printable

_HARMLESS = re.compile(r" *(-|-?[0-9]+([.,][0-9]+)?) *")
# After a semicolon too: where Excel splits on semicolons, a cell starts there.
_FORMULA = re.compile(r"""(?:^|(?<=[;\n]))(?=[ "\u3000]*+[=+\-@＝＋－＠\t])""")
_DETAILS = ("Verdict", "Reason", "Message", "Status", "Late", "Attempt", "Language", "Source")


def defuse(cell: str) -> str:
    cell = printable(cell, lines=True).lstrip("\n")
    return cell if _HARMLESS.fullmatch(cell) else _FORMULA.sub("'", cell)


def grades_csv(book: Gradebook) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(defuse, cells) for cells in _table(book))
    return "\ufeff" + text.getvalue()  # without the mark, Excel garbles Korean


def _table(book: Gradebook) -> Iterator[list[str]]:
    sets = [f"Set {column.name}" for column in book.columns]
    header = ["Student", "Name", "Score", *sets, *_DETAILS, "Flags", "Judged score", "Note"]
    roster = book.roster
    if roster is None:
        yield header
        yield from (_cells(book, row) for row in book.by_name())
        return
    taken = set(map(fold, roster.header))
    header = ["Submission", "Submitted as", *header[2:]]
    yield roster.header + [
        f"{title} (harness)" if fold(title) in taken else title for title in header
    ]
    by_line = {row.roster_line: row for row in book.rows}
    for line, cells in enumerate(roster.lines):
        ours = [""] * len(header)
        if line in by_line:
            ours = _cells(book, by_line[line])
        elif roster.is_points_line(line):
            points = (book.points, *(column.points for column in book.columns))
            ours[2 : 2 + len(points)] = map(points_text, points)
        yield cells + ours
    for row in book.by_name():
        if row.roster_line is None:
            yield [""] * len(roster.header) + _cells(book, row)


def _cells(book: Gradebook, row: Row) -> list[str]:
    earned = [points_text(cell.earned) for cell in row.cells] or [""] * len(book.columns)
    return [
        row.who.id,
        row.who.name if row.attempts else "",
        points_text(row.score),
        *earned,
        row.verdict,
        row.reason,
        " ".join(row.message.split())[:300],
        row.status,
        row.late,
        f"{row.attempt} of {row.attempts}" if row.reason else "",
        row.language or "",
        row.source,
        " / ".join((*row.flags, *row.warnings)),
        points_text(row.judged_score),
        row.note,
    ]
