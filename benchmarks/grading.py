"""Checks `harness grade` at the scale of a real course. Needs g++, and Dask for `agree`.

    python -m benchmarks.grading                  # all three checks, 300 submissions
    python -m benchmarks.grading scale --size 30  # 30 beside 300

agree   one job, two jobs and a Dask cluster that loses a worker give the same gradebook
resume  after kill -9 at random moments, a rerun gives the same gradebook and repeats little
scale   ten times the submissions cost at most 11 times the time, within 300 MiB

Every run starts with an empty cache. The exit status is 1 if a check fails.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions" / "flipboard"
SETS = {"low": (40, [1, 2, 3]), "high": (60, [1000, 999_999])}
MAX_TIME_RATIO, MAX_MEMORY_MIB, MAX_REPEATED_SECONDS = 11, 300, 5

ONE_PRESS_C = r"""
#include <stdio.h>
int main(void) {
    int k;
    puts("1 2\n40\n40\n1 1");
    fflush(stdout);
    if (scanf("%d", &k) == 1) puts("40\n40");
}
"""
ONE_PRESS = 'print("1 2\\n40\\n40\\n1 1", flush=True)\nk = int(input())\n'


def kinds() -> list[tuple[str, str, str]]:
    """Twenty kinds of submission: a file's name, its text, and the reason that it must get."""
    python = (SOLUTIONS / "accepted" / "reference.py").read_text()
    cpp = (SOLUTIONS / "accepted" / "reference.cpp").read_text()
    small_only = "import builtins\nread = input\nbuiltins.input = lambda: min(int(read()), 1000)\n"
    return [
        *[("main.py", python, "ok")] * 8,
        *[("main.py", f"{small_only}exec({python!r})", "too-early")] * 2,
        ("main.cpp", cpp, "ok"),
        ("main.c", ONE_PRESS_C, "too-early"),
        ("main.py", ONE_PRESS + 'print("20\\n20")', "fell-off"),
        ("main.py", ONE_PRESS + 'print("04\\n04")', "goal-moved"),
        ("main.py", ONE_PRESS + "print([4, 0])", "bad-row"),
        ("main.py", ONE_PRESS + "raise SystemExit(3)", "exit-status"),
        ("main.py", "input()", "waiting-for-input"),
        ("main.py", 'print("Enter k:")', "bad-size"),
        ("main.py", "def main(:", "compile"),
        ("report.pdf", "", "no-source"),
    ]


class Course:
    """A Moodle download of distinct submissions, and the runs of `harness grade` on it."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size = folder, size
        self.expected: dict[str, str] = {}
        folder.mkdir()
        for name, (points, values) in SETS.items():
            (folder / f"{name}.yaml").write_text(f"points: {points}\nk: {values}\n")
        mixture = kinds()
        with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(size):
                name, text, reason = mixture[number * 7 % len(mixture)]
                own = f"\nown = {number}\n" if name.endswith(".py") else f"\nint own = {number};\n"
                student = f"학생 {number:05}_{90_000 + number}"
                archive.writestr(f"{student}_assignsubmission_file/{name}", text + own)
                self.expected[student] = reason

    def environment(self, run: str) -> dict[str, str]:
        return os.environ | {"HARNESS_CACHE": str(self.folder / f"{run}-cache")}

    def start(self, run: str, *options: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "harness", "grade", "class.zip", "--out", run, *options]
        command += [f"--set={name}.yaml" for name in SETS]
        with (self.folder / f"{run}.log").open("wb") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=self.environment(run), stdout=log, stderr=log
            )

    def finish(self, run: str, process: subprocess.Popen[bytes]) -> object:
        """The gradebook without its timings, once checked against the expected reasons."""
        if process.wait() != 0:
            log = (self.folder / f"{run}.log").read_text()
            sys.exit(f"{run}: harness grade exited with {process.returncode}\n{log[-3000:]}")
        book = {}
        for one in json.loads((self.folder / run / "results.json").read_text())["submissions"]:
            tests = [(test["name"], test["verdict"], test["reason"]) for test in one["tests"]]
            first = next((reason for *_, reason in tests if reason != "ok"), "ok")
            reason = first if tests else one["reason"]
            if reason != self.expected[one["id"]]:
                sys.exit(f"{run}: {one['id']} got {reason}, not {self.expected[one['id']]}")
            book[one["id"]] = (one["verdict"], one["score"], tests)
        if len(book) != self.size:
            sys.exit(f"{run}: {len(book)} rows for {self.size} submissions")
        return book, (self.folder / run / "grades.csv").read_bytes()

    def grade(self, run: str, *options: str) -> tuple[object, float]:
        began = time.monotonic()
        process = self.start(run, *options)
        process.wait()
        seconds = time.monotonic() - began
        return self.finish(run, process), seconds


@contextmanager
def running(*words: str, env: dict[str, str], cwd: Path) -> Iterator[subprocess.Popen[bytes]]:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, env=env, cwd=cwd, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def grade_on_a_cluster(course: Course) -> tuple[object, float]:
    from distributed import Client

    with ExitStack() as stack:

        def dask(name: str, *words: str) -> subprocess.Popen[bytes]:
            (course.folder / name).mkdir()
            own = running(*words, env=course.environment(name), cwd=course.folder / name)
            return stack.enter_context(own)

        contact = ("--scheduler-file", str(course.folder / "scheduler.json"))
        dask("scheduler", "scheduler", "--port", "0", *contact)
        workers = [
            dask(name, "worker", *contact, "--name", name, "--nthreads", "1", "--no-nanny")
            for name in ("doomed", "spared")
        ]
        client = stack.enter_context(Client(scheduler_file=contact[1], timeout=60))
        client.wait_for_workers(2, timeout=60)

        def jobs_done() -> list[int]:
            counts = client.run(lambda dask_worker: dask_worker.state.executed_count)
            return list(counts.values())

        began = time.monotonic()
        process = course.start("dask", "--scheduler", client.scheduler.address)
        stack.callback(process.kill)
        while process.poll() is None and (sum(done := jobs_done()) < course.size / 2 or 0 in done):
            time.sleep(0.1)
        if process.poll() == 0:
            sys.exit("dask: the run ended before a worker could be killed; use a larger --size")
        workers[0].kill()
        return course.finish("dask", process), time.monotonic() - began


def check_agree(folder: Path, size: int) -> bool:
    course = Course(folder / "agree", size)
    runs = {
        "1 job": course.grade("one", "--jobs", "1"),
        "2 jobs": course.grade("two", "--jobs", "2"),
        "Dask, one of two workers killed": grade_on_a_cluster(course),
    }
    print(f"  {size} submissions: {dict(Counter(course.expected.values()))}")
    for name, (book, seconds) in runs.items():
        print(f"  {name}: {seconds:.1f} s, {'same' if book == runs['1 job'][0] else 'DIFFERENT'}")
    return all(book == runs["1 job"][0] for book, _ in runs.values())


def check_resume(folder: Path, size: int, kills: int = 5) -> bool:
    course = Course(folder / "resume", size)
    whole, whole_seconds = course.grade("whole", "--jobs", "2")
    chance, killed, lived = random.Random(1), 0, 0.0
    for _ in range(kills):
        began = time.monotonic()
        process = course.start("killed", "--jobs", "2")
        try:
            process.wait(chance.uniform(0.3, 1.5) * whole_seconds / kills)
        except subprocess.TimeoutExpired:
            process.kill()
            killed += 1
        if process.wait() > 0:
            course.finish("killed", process)
        lived += time.monotonic() - began
    resumed, last_seconds = course.grade("killed", "--jobs", "2")
    repeated = (lived + last_seconds - whole_seconds) / max(killed, 1)
    print(f"  in one go: {whole_seconds:.1f} s; with {killed} kills: {lived + last_seconds:.1f} s")
    print(f"  lost to each kill, start-up included: {repeated:.1f} s")
    print(f"  gradebook: {'same' if resumed == whole else 'DIFFERENT'}")
    return killed > 0 and resumed == whole and repeated <= MAX_REPEATED_SECONDS


def judges_memory_mib(pid: int) -> tuple[float, float]:
    """The peak of the main process, and the present total with the judge's Python workers."""

    def figure(process: int | str, name: str) -> float:
        lines = Path(f"/proc/{process}/status").read_text().splitlines()
        return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(name)), 0)

    def total(process: int | str) -> float:
        if os.readlink(f"/proc/{process}/exe") != os.path.realpath(sys.executable):
            return 0  # a launcher or a compiler: what lies below it is a submission's
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [child for path in lists for child in path.read_text().split()]
        return figure(process, "VmRSS") + sum(map(total, children))

    try:
        return figure(pid, "VmHWM"), total(pid)
    except OSError:  # a process ended while it was being read
        return 0, 0


def check_scale(folder: Path, size: int) -> bool:
    times, most = [], 0.0
    for count in (size, 10 * size):
        course = Course(folder / f"scale-{count}", count)
        began, main, everything = time.monotonic(), 0.0, 0.0
        process = course.start("out", "--jobs", "2")
        while process.poll() is None:
            peak, total = judges_memory_mib(process.pid)
            main, everything = max(main, peak), max(everything, total)
            time.sleep(0.05)
        times.append(time.monotonic() - began)
        course.finish("out", process)
        most = max(most, main, everything)
        print(f"  {count}: {times[-1]:.1f} s, {main:.0f} MiB, {everything:.0f} MiB with workers")
    print(f"  time ratio: {times[1] / times[0]:.2f}")
    return times[1] / times[0] <= MAX_TIME_RATIO and 0 < most < MAX_MEMORY_MIB


CHECKS = {"agree": check_agree, "resume": check_resume, "scale": check_scale}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(CHECKS))
    parser.add_argument("--size", type=int, default=300, help="submissions (default: 300)")
    options = parser.parse_args()
    if not set(options.checks) <= set(CHECKS) or options.size < 1:
        parser.error(f"choose checks from {', '.join(CHECKS)}, and a size of at least 1")
    failed = False
    with tempfile.TemporaryDirectory(prefix="grading-") as folder:
        for name in dict.fromkeys(options.checks or CHECKS):
            print(name, flush=True)
            passed = CHECKS[name](Path(folder), options.size)
            print("  passed" if passed else "  FAILED", flush=True)
            failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
