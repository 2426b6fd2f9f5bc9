"""Colour, the reader's language, and warnings."""

import os

import click

from harness.model.verdicts import Verdict
from harness.support.text import printable

LOCALES = ("en", "ko")
_KOREAN = {
    Verdict.AC: "맞았습니다!!",
    Verdict.WA: "틀렸습니다",
    Verdict.TLE: "시간 초과",
    Verdict.ILE: "시간 초과",  # BOJ has no ILE; the reason beside it gives the cause
    Verdict.MLE: "메모리 초과",
    Verdict.OLE: "출력 초과",
    Verdict.RE: "런타임 에러",
    Verdict.CE: "컴파일 에러",
    Verdict.JE: "채점 오류",
}


def _remember_locale(context: click.Context, _: click.Parameter, value: str | None) -> None:
    context.meta["locale"] = value


locale_option = click.option(
    "--locale",
    type=click.Choice(LOCALES, case_sensitive=False),
    callback=_remember_locale,
    expose_value=False,
    help="The language of verdict names and statements. Default: the system's.",
)


def reader_locale() -> str:
    """One of `LOCALES`: by --locale, or else by the system."""
    context = click.get_current_context(silent=True)
    chosen = context.meta.get("locale") if context else None
    system = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
    language = next(filter(None, (chosen, *system)), "").split("_")[0].split(".")[0]
    return language if language in LOCALES else "en"


def verdict_name(verdict: Verdict) -> str:
    return _KOREAN[verdict] if reader_locale() == "ko" else verdict.value


def paint(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """For `click.echo`, which drops the colour again where there is no terminal."""
    if os.environ.get("NO_COLOR"):
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def verdict_label(verdict: Verdict, reason: str = "ok") -> str:
    colour = {Verdict.AC: "green", Verdict.JE: "magenta"}.get(verdict, "red")
    text = verdict_name(verdict) + ("" if reason == "ok" else f" {printable(reason)}")
    return paint(text, "yellow" if reason == "partial" else colour, bold=True)


def show_warning(message: str) -> None:
    click.echo(f"{paint('warning:', 'yellow')} {printable(message)}", err=True)
