"""The one set-up of every command that judges, and of `harness.judge`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from harness.judging.settings import Settings
from harness.model.log import Tracer
from harness.model.problem import TestSet
from harness.scheduling.jobs import Workers
from harness.scheduling.workers import LocalWorkers
from harness.support.warnings import warn
from harness.workflows.choices import Choices, settle


class Session(NamedTuple):
    choices: Choices
    settings: Settings
    sets: list[TestSet]
    workers: Workers


def open_workers(jobs: int | None, scheduler: str | None, tracer: Tracer | None = None) -> Workers:
    if not scheduler:
        return LocalWorkers(jobs, tracer)
    from harness.scheduling.cluster import Cluster

    return Cluster(scheduler, warn)


def with_time_limit(settings: Settings, jobs: int | None) -> Settings:
    """Where the problem states none, it is derived on this machine."""
    if not settings.lacks_time_limit:
        return settings
    from harness.workflows.time_limit import settle_time_limit

    with closing(LocalWorkers(jobs)) as local:
        return settle_time_limit(settings, local)


@contextmanager
def start_session(
    choices: Choices,
    jobs: int | None,
    *,
    scheduler: str | None = None,
    tracer: Tracer | None = None,
    timed: bool = True,
) -> Iterator[Session]:
    """Unless `timed`, a time limit that must be derived is left to the caller."""
    settings, sets = settle(choices, warn)
    with closing(open_workers(jobs, scheduler, tracer)) as workers:
        settings = with_time_limit(settings, jobs) if timed else settings
        yield Session(choices, settings, sets, workers)
