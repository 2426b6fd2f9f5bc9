"""What a package needs settled before a class is judged on it."""

import importlib
import signal

import pytest

from harness.workflows import session
from tests.grading.course import Course
from tests.problems.small_packages import DOUBLES, package


class _Reached(Exception):
    pass


@pytest.mark.parametrize(
    "words",
    [
        "grade class --problem double",
        "grade class --assignment week.yaml",
        "serve week.yaml --port 0",
    ],
)
def test_a_missing_time_limit_is_derived_on_the_jobs_asked_for(tmp_path, monkeypatch, words):
    def workers(jobs):
        raise _Reached(jobs)

    name, *arguments = words.split()
    if name == "serve":
        pytest.importorskip("flask")
    package(tmp_path, "name: double", {"submissions/accepted/a.py": DOUBLES})
    Course(tmp_path, {"kim.py": DOUBLES}).write({"week.yaml": "exercises: [{problem: double}]"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(session, "LocalWorkers", workers)
    command = importlib.import_module(f"harness.cli.{name}").command
    with pytest.raises(_Reached, match=r"^3$"):
        command.main([*arguments, "--jobs", "3"], standalone_mode=False)
