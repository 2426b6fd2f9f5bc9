"""A replay as terminal text: the conversation, the board, the first presses and the verdict."""

from collections.abc import Iterator

from rich.text import Text

from harness.problems.flipboard.board import Board
from harness.problems.flipboard.plain import Game
from harness.problems.flipboard.rules import MAX_CHANGES, MAX_K, changed_cells
from harness.problems.flipboard.simulator import roll
from harness.problems.transcript import JUDGE
from harness.reports.replay import Replay, describe_press, describe_roll
from harness.support.text import plural

_ARROWS = dict(zip("01234", "Gv<^>", strict=True))
_PRESSES_SHOWN = 20


def replay_text(replay: Replay, width: int) -> Iterator[Text]:
    """Line by line, for a terminal of `width` columns."""
    for line in replay.shown_lines():
        if line.step:
            yield Text(line.step, "dim")
        style = "bold red" if line.at_fault else "bold cyan" if line.speaker == JUDGE else ""
        yield Text(f"  {line.speaker} {line.text}{'   <-- here' if line.at_fault else ''}", style)
    if board := replay.second or replay.first:
        yield Text()
        yield from _picture(replay, board, width)
        if replay.reason not in ("goal-count", "goal-mismatch", "bad-start"):
            yield Text()
            yield from _presses(board, replay.k if replay.second else None)
    if replay.outcome or replay.remark:
        yield Text()
        yield from verdict_text(replay)


def verdict_text(replay: Replay) -> Iterator[Text]:
    if outcome := replay.outcome:
        label = (
            ("AC", "bold green") if outcome.reason == "ok" else (f"WA {outcome.reason}", "bold red")
        )
        yield Text.assemble(label, f": {outcome.message}")
        if outcome.hint:
            yield Text(outcome.hint)
    if replay.remark:
        yield Text(replay.remark, "dim" if outcome else "")


def _picture(replay: Replay, board: Board, width: int) -> Iterator[Text]:
    changed = set(changed_cells(replay.first, board) if replay.first else ())
    title = "First board"
    if replay.second:
        title = f"Second board: {plural(len(changed), 'cell')} changed, at most {MAX_CHANGES} may"
    yield Text(title, "bold")
    columns = len(board.front[0])
    spaced = 3 * columns + 6 <= width
    if spaced:
        yield Text("G goal, @ start" + (", * changed" if changed else ""), "dim")
    for side, face in (("front", board.front), ("back", board.back)):
        ruler = "".join(f"{column:2} " for column in range(1, columns + 1)) if spaced else ""
        yield Text(f"{side:6}{ruler}".rstrip(), "dim")
        for row, digits in enumerate(face, 1):
            line = Text.assemble((f"{row:5} ", "dim"))
            for column, digit in enumerate(digits, 1):
                before, after, style = " ", " ", ""
                if (row, column) == board.start:
                    before, style = "@", "reverse"
                if (row, column) in changed:
                    after, style = "*", "bold yellow underline"
                line.append(before + _ARROWS[digit] + after if spaced else _ARROWS[digit], style)
            line.rstrip()
            yield line
    if changed and not spaced:
        places = [f"({row},{column})" for row, column in sorted(changed)]
        more = " ..." if len(places) > 2 * MAX_CHANGES else ""
        yield Text(f"changed: {' '.join(places[: 2 * MAX_CHANGES])}{more}")


def _presses(board: Board, k: int | None) -> Iterator[Text]:
    end = roll(board, k or MAX_K)
    for press in Game(board).presses(min(end.presses, _PRESSES_SHOWN)):
        yield Text(describe_press(press))
    if end.presses > _PRESSES_SHOWN:
        yield Text("... (--html FILE plays every press)", "dim")
    yield Text(describe_roll(end))
