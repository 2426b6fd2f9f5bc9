"""Fingerprints of everything that can change a verdict, for the store and for clusters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from harness import __version__
from harness.judging.setup import Setup
from harness.problems.base import TestSet
from harness.running.commands import command_fingerprint, stamp_files
from harness.running.isolation import Isolation
from harness.running.languages import Language
from harness.running.sandbox import Access, Sandbox, native_loop
from harness.running.toolchains import stamp
from harness.running.versions import language_tools, toolchain_version
from harness.support.paths import PACKAGE
from harness.support.source import Command, Source, digest

_DECIDING_CODE = ("problems", "running", "judging", "support")


@cache
def judge_version() -> str:
    """The release, and a hash of the code, since a checkout changes between releases."""
    files = [path for part in _DECIDING_CODE for path in sorted((PACKAGE / part).rglob("*"))]
    code = [path.read_bytes() for path in files if path.suffix in (".py", ".c", ".h")]
    return f"{__version__}+{digest(code, (PACKAGE / 'verdicts.py').read_bytes())[:12]}"


def isolation_gaps(isolation: Isolation) -> tuple[str, ...]:
    with Sandbox(Access(), isolation) as sandbox:
        return sandbox.gaps()


class Keys:
    def __init__(self, setup: Setup, sets: Sequence[TestSet]) -> None:
        self._setup = setup
        self._toolchains: dict[str, object] = {}
        problem = setup.problem
        self.of_tests = {
            test.name: digest(test.name, problem.test_fingerprint(test))
            for group in sets
            for test in group.tests
        }
        self._shared = digest(
            judge_version(),
            problem.fingerprint(),
            setup.compile_limits,
            replace(setup.isolation, hidden=()),
            isolation_gaps(setup.isolation),
            native_loop() is None,
            [stamp_files(path) for path in setup.isolation.allow_read],
            setup.debug,
            setup.keep_transcripts,
        )

    def of_submission(self, submission: Source | Command) -> str:
        language = self._setup.language_of(submission)
        tools = self._toolchain(language) if language else None
        if isinstance(submission, Command):
            program = command_fingerprint(submission, self._setup.languages)
        else:
            program = submission.fingerprint
        return digest(self._shared, program, language, tools, self._setup.limits_for(language))

    def _toolchain(self, language: Language) -> object:
        if language.name not in self._toolchains:
            stamps = [tool and stamp(tool) for tool in language_tools(language).values()]
            version = toolchain_version(language, self._setup.isolation)
            self._toolchains[language.name] = stamps, version
        return self._toolchains[language.name]
