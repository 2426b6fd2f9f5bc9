"""Everything that is the same for all tests of a run, settled from options and configuration."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.judging.config import MEMORY_RANGE, TIME_RANGE, Config, load_config
from harness.problems.base import Problem, TestSet
from harness.problems.registry import built_in_name, load_problem
from harness.running.build import Builder
from harness.running.isolation import MODES, Isolation, Mode
from harness.running.languages import Language, detect_language
from harness.running.sources import source_from_disk
from harness.support.errors import UsageError, suggest
from harness.support.paths import SHIPPED
from harness.support.source import Command, Source
from harness.verdicts import Limits

CHOSEN_K = "-k"  # the name of the set that -k makes
_LANGUAGE_ALIASES = {
    "c++": "cpp",
    "js": "javascript",
    "node": "javascript",
    "py": "python",
    "pypy3": "pypy",
    "python3": "python",
}
_DEBUG_TIME, _DEBUG_MEMORY, _DEBUG_EXTRA_MIB = 10, 3, 256


@dataclass(frozen=True)
class Setup:
    problem: Problem
    languages: Mapping[str, Language]
    limits: Limits  # before a language's allowance
    compile_limits: Limits
    isolation: Isolation
    # From the options. These are exact: no allowance is added.
    time_limit: float | None = None
    memory_limit: int | None = None
    debug: bool = False
    keep_transcripts: bool = False  # for passed tests too

    def limits_for(self, language: Language | None) -> Limits:
        limits = (
            language.allowance.apply(self.limits, self.problem.name) if language else self.limits
        )
        seconds, memory = self.time_limit or limits.seconds, self.memory_limit or limits.memory_mib
        if self.debug:
            seconds, memory = seconds * _DEBUG_TIME, memory * _DEBUG_MEMORY + _DEBUG_EXTRA_MIB
        return replace(limits, seconds=seconds, memory_mib=memory)

    def language_of(self, program: Source | Command) -> Language | None:
        if isinstance(program, Command):
            return None
        if program.language:
            return self.languages.get(program.language)
        return detect_language(program.main, self.languages)

    @property
    def lacks_time_limit(self) -> bool:
        """A package may leave it to be derived from its accepted solutions."""
        return not (self.limits.seconds or self.time_limit)

    @property
    def builder(self) -> Builder:
        return Builder(self.isolation, self.compile_limits, self.debug)

    def hiding(self, *paths: Path) -> "Setup":
        """Keep these unreadable even if they lie inside a system or toolchain folder."""
        hidden = (*self.isolation.hidden, *(str(path.absolute()) for path in paths))
        return replace(self, isolation=replace(self.isolation, hidden=hidden))


class Choices(NamedTuple):
    """What the user asked for, on the command line or from Python."""

    problem: str | None = None
    sets: Sequence[str] = ()
    k: Sequence[int] = ()  # ascending
    test: Sequence[str] = ()
    config: Path | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    language: str | None = None
    isolation: Mode | None = None
    allow_read: Sequence[Path] = ()
    tests: Path | None = None
    interactor: Path | None = None
    checker: Path | None = None
    convention: str | None = None
    debug: bool = False


def settle(choices: Choices, warn: Callable[[str], None]) -> tuple[Setup, list[TestSet]]:
    _check(choices)
    config = load_config(choices.config, warn)
    if choices.language:
        language_named(choices.language, config.languages)
    problem = _problem(choices, config)
    allow_read = (*config.allow_read, *(str(path.absolute()) for path in choices.allow_read))
    setup = Setup(
        problem,
        config.languages,
        replace(
            problem.limits,
            seconds=config.time_limit or problem.limits.seconds,
            memory_mib=config.memory_limit or problem.limits.memory_mib,
        ),
        Limits(config.compile_time_limit, config.compile_memory_limit),
        Isolation(choices.isolation or config.isolation, allow_read),
        choices.time_limit,
        choices.memory_limit,
        choices.debug,
    )
    return setup.hiding(*problem.private_paths), _sets(choices, config, problem)


def canonical_language(name: str) -> str:
    return _LANGUAGE_ALIASES.get(name.lower(), name.lower())


def language_named(name: str, languages: Mapping[str, Language]) -> Language:
    key = name.lower() if name.lower() in languages else canonical_language(name)
    if key not in languages:
        raise UsageError(f"unknown language '{name}'. {suggest(name, languages)}")
    return languages[key]


def load_solution(path: Path, language: str | None, setup: Setup) -> Source | Command:
    """A source file, or an executable."""
    chosen = language_named(language, setup.languages).name if language else None
    if not chosen and not detect_language(path.name, setup.languages) and _is_program(path):
        if not os.access(path, os.X_OK):
            raise UsageError(f"{path}: not executable. Run chmod +x on it, or pass --language.")
        return Command((str(path.absolute()),))
    also = [Path(extra) for extra in setup.isolation.allow_read]
    return source_from_disk(path, chosen, also, anywhere=setup.isolation.mode == "off")


def load_command(words: Sequence[str]) -> Command:
    if not words or not shutil.which(words[0]):
        name = words[0] if words else ""
        raise UsageError(f"the command '{name}' was not found. Check its name and your PATH.")
    return Command(tuple(map(os.fspath, words)))


def _is_program(path: Path) -> bool:
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith(
            (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
        )


def _check(choices: Choices) -> None:
    for what, value, (low, high) in (
        ("the time limit, in seconds,", choices.time_limit, TIME_RANGE),
        ("the memory limit, in MiB,", choices.memory_limit, MEMORY_RANGE),
    ):
        if value is not None and not low <= value <= high:
            raise UsageError(f"{what} must be from {low} to {high}, not {value}.")
    if choices.isolation not in (None, *MODES):
        raise UsageError(f"isolation must be one of {', '.join(MODES)}.")
    for path in choices.allow_read:
        if not path.exists():
            raise UsageError(f"--allow-read {path}: no such file or folder.")


def _problem(choices: Choices, config: Config) -> Problem:
    if not choices.tests and not choices.interactor:
        if choices.checker or choices.convention:
            raise UsageError("--checker and --convention need --tests DIR.")
        return load_problem(choices.problem or config.problem)
    if choices.problem:
        raise UsageError(
            "--tests and --interactor describe a problem by themselves. Drop --problem."
        )

    from harness.problems.folder import load_folder

    interactor, checker = (
        _outside_source(path, choices, config) if path else None
        for path in (choices.interactor, choices.checker)
    )
    return load_folder(choices.tests, interactor, checker, choices.convention)


def _outside_source(path: Path, choices: Choices, config: Config) -> Source:
    source = source_from_disk(path, also=choices.allow_read)
    if detect_language(path.name, config.languages):
        return source
    if not _is_program(path):
        raise UsageError(f"{path}: neither a source in a known language nor an executable.")
    return Source("", {"run": source.files[source.main]})


def _sets(choices: Choices, config: Config, problem: Problem) -> list[TestSet]:
    folders = [Path("testcases"), SHIPPED / "testcases"]
    if choices.config:
        folders.insert(0, choices.config.parent / "testcases")
    names = list(dict.fromkeys(choices.sets))
    if not names and not (choices.k or choices.tests or choices.interactor):
        asked = choices.problem or config.problem
        if (built_in_name(asked) or str(Path(asked).absolute())) == config.problem:
            names = list(config.sets)
    sets = problem.test_sets(names, folders) if names or not choices.k else []
    if choices.k:
        sets.append(TestSet(CHOSEN_K, problem.tests_for_k(choices.k), points=0 if sets else 100))
    seen: set[str] = set()
    for group in sets:
        if group.name in seen:
            raise UsageError(f"two sets are named '{group.name}'. Drop or rename one.")
        seen.add(group.name)
    return _only(choices.test, sets) if choices.test else sets


def _only(names: Sequence[str], sets: list[TestSet]) -> list[TestSet]:
    known = {test.name for group in sets for test in group.tests}
    for name in names:
        if name not in known:
            raise UsageError(f"no test is named '{name}'. {suggest(name, sorted(known)[:200])}")
    narrowed = [
        TestSet(group.name, [test for test in group.tests if test.name in names]) for group in sets
    ]
    return [group for group in narrowed if group.tests]
