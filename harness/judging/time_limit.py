"""Derives a package's time limit from its own submissions, as its format prescribes."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace

from harness.judging.jobs import Workers
from harness.judging.results import Report
from harness.judging.schedule import Entry, judge_all
from harness.judging.setup import Setup
from harness.problems.base import TestSet
from harness.problems.packages import Package
from harness.problems.packages.examples import Example
from harness.problems.packages.metadata import Timing
from harness.running.toolchains import stamp
from harness.running.versions import language_tools
from harness.support.errors import JudgeError, UsageError
from harness.support.paths import cache_folder, write_whole
from harness.support.source import digest
from harness.verdicts import Verdict

TRIAL_SECONDS = 60  # the limit while the limit is being found
_CACHE_FORMAT = 1


def settle_time_limit(setup: Setup, workers: Workers) -> Setup:
    """The limit is kept until the package or a toolchain changes, so verdicts do not drift."""
    package = setup.problem
    assert isinstance(package, Package)
    tests = package.all_tests()
    examples = [each for each in package.examples() if any(r.bounds_below for r in each.rules)]
    note = cache_folder("time-limits") / digest(
        _CACHE_FORMAT,
        package.fingerprint(),
        [package.test_fingerprint(test) for test in tests],
        [(each.source.fingerprint, each.rules, _toolchain(setup, each)) for each in examples],
    )
    seconds = 0.0
    with contextlib.suppress(OSError, ValueError):
        seconds = float(note.read_text())
    if not seconds > 0:
        trial = replace(setup, limits=package.limits, time_limit=TRIAL_SECONDS)
        trial = replace(trial, memory_limit=None, debug=False, keep_transcripts=False)
        times = []
        for example in examples:
            timed = [test for test in tests if example.bounds_below(test.name)]
            entry = Entry(example.name, example.name, example.source)
            (report,) = judge_all(trial, [entry], [TestSet("all", timed)], workers, stop="slow")
            if report.reason == "judge":
                raise JudgeError(f"{package.name}, {example.name}: {report.message}")
            times.append(slowest_seconds(report, example))
        seconds = _limit_for(times, package)
        write_whole(note, repr(seconds))
    return replace(setup, limits=replace(setup.limits, seconds=seconds))


def slowest_seconds(report: Report, example: Example) -> float | None:
    """Among the runs that the time limit must leave room for. None if there were none."""
    times = [
        test.cpu_ms / 1000
        for test in report.tests
        if test.cpu_ms is not None
        and example.bounds_below(test.name)
        and test.verdict not in (Verdict.TLE, Verdict.ILE)
        and test.process_reason not in ("cpu-time", "wall-time")
    ]
    return max(times, default=None)


def _round_up(slowest: float, timing: Timing) -> float:
    steps = math.ceil(round(slowest * timing.above_accepted / timing.resolution, 9))
    return round(max(steps, 1) * timing.resolution, 9)


def _limit_for(times: Sequence[float | None], package: Package) -> float:
    measured = [time for time in times if time is not None]
    if not measured:
        raise UsageError(
            f"{package.name} states no time limit, and has no accepted submission that runs here "
            "to derive one from. Give one with --time-limit SECONDS."
        )
    return _round_up(max(measured), package.metadata.timing)


def _toolchain(setup: Setup, example: Example) -> object:
    language = setup.language_of(example.source)
    if language is None:
        return None
    tools = [tool and stamp(tool) for tool in language_tools(language).values()]
    return language.compile, language.run, tools
