"""A problem's own programs, checkers and interactors: their arguments and their rulings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from harness.judging.setup import Setup
from harness.problems.base import Outside
from harness.running.build import SCRIPTS
from harness.running.events import Events
from harness.running.process import Process
from harness.running.program import NotBuilt, Runner
from harness.support.errors import JudgeError
from harness.support.text import MIB, decode_output
from harness.verdicts import ACCEPTED, Outcome, Run, process_failure

INPUT, OUTPUT, ANSWER, FEEDBACK = "input", "output", "answer", "feedback/"
_SCRATCH_MIB = 1024
_MAX_MESSAGE = 4000
_TESTLIB_REJECTS = (1, 2, 4, 8)  # wrong answer, presentation, trailing output, early end
# A plain Python tool rejects by a failed assert, or by choking on what it was sent.
_TRACEBACK_THAT_REJECTS = re.compile(r"(AssertionError|EOFError|ValueError|BrokenPipeError)\b")


class Ruling(NamedTuple):
    conclusion: Outcome
    judge_message: str = ""


class OutsideProgram:
    def __init__(self, outside: Outside, setup: Setup) -> None:
        self._convention = outside.convention
        language = setup.language_of(outside.source) if outside.source.main else SCRIPTS
        if language is None:
            raise JudgeError(f"the language of the problem's {outside.source.main} is unknown")
        # An interactor's output is the solution's input, which may be large.
        limits = replace(outside.limits, output_bytes=max(outside.limits.output_bytes, 256 * MIB))
        try:
            program = replace(setup.builder, debug=False).build(outside.source, language, limits)
        except NotBuilt as error:
            raise JudgeError(f"the problem's own program does not build: {error}") from None
        self.runner = Runner(program, limits, setup.isolation, scratch_mib=_SCRATCH_MIB)

    def start(
        self,
        args: tuple[str, ...],
        files: Mapping[str, bytes],
        on_output: Callable[[bytes], object],
        events: Events | None = None,
    ) -> Process:
        """As a checker if `files` holds the solution's output, or else as an interactor."""
        if self._convention == "icpc":
            names, files = [INPUT, ANSWER, FEEDBACK], {**files, FEEDBACK: b""}
        elif self._convention == "plain" and OUTPUT not in files:
            names = [INPUT]
        else:
            names = [INPUT, OUTPUT, ANSWER]
        return self.runner.start(
            on_output,
            args=(*names, *args),
            files=files,
            stdin=files.get(OUTPUT),
            events=events,
        )

    def check(self, args: tuple[str, ...], given: bytes, output: bytes, answer: bytes) -> Ruling:
        files = {INPUT: given, OUTPUT: output, ANSWER: answer}
        printed: list[bytes] = []
        with self.start(args, files, printed.append) as process:
            return self.rule("checker", process.wait(), b"".join(printed)[:_MAX_MESSAGE])

    def rule(self, role: str, run: Run, printed: bytes = b"") -> Ruling:
        said = self.runner.program.in_authors_words(decode_output(printed) + run.stderr).strip()
        public, private = said, ""
        if self._convention == "icpc":
            accepts, rejects = run.status == 42, run.status == 43
            public = self._feedback("teammessage.txt")
            private = self._feedback("judgemessage.txt") or said
        elif self._convention == "testlib":
            accepts, rejects = run.status == 0, run.status in _TESTLIB_REJECTS
        else:
            accepts, rejects = run.status == 0, 0 < run.status < 126
        if run.status == 1 and "Traceback (most recent call last)" in run.stderr:
            last_line = said.splitlines()[-1]
            rejects = rejects and bool(_TRACEBACK_THAT_REJECTS.match(last_line))
            public = last_line
        trouble = process_failure(run, self.runner.limits)
        if trouble is None or trouble.reason == "exit-status":
            if accepts:
                return Ruling(ACCEPTED, private)
            if rejects:
                message = f"the {role} rejected the output" + (f": {public}" if public else "")
                return Ruling(Outcome("wrong-output", message[:_MAX_MESSAGE]), private)
            what = f"exited with status {run.status}, which neither accepts nor rejects"
        else:
            what = f"failed: {trouble.message}"
        words = f"\n{said[-_MAX_MESSAGE:]}" if said else ""
        return Ruling(Outcome("judge", f"the problem's {role} {what}{words}"), private)

    def written_output(self) -> bytes:
        """What a testlib interactor left for its checker."""
        return self.runner.sandbox.read_file(OUTPUT, _SCRATCH_MIB * MIB)

    def _feedback(self, name: str) -> str:
        text = decode_output(self.runner.sandbox.read_file(FEEDBACK + name, MIB)).strip()
        half = _MAX_MESSAGE // 2
        return text if len(text) <= _MAX_MESSAGE else f"{text[:half]}\n[...]\n{text[-half:]}"


Programs = Callable[[Outside], OutsideProgram]
