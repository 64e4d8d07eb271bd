"""A worker's side of a job. The attempt number fences every write, so a result is stored once."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotator.models import Job
from annotator.services import broker, jobs, workers

# A running job whose worker has been silent for this long is taken from it.
LEASE = timedelta(seconds=30)
MAX_CRASHES = 3
# Someone is waiting for these, so each worker has a slot for them beside the one for long jobs.
BRIEF_KINDS = ("import", "import.calls", "phrases", *Job.RESHAPING)
_ALL = Q()


def ready(among: Q = _ALL) -> QuerySet[Job]:
    unmet = [state for state in Job.State if state != Job.State.DONE]
    return Job.objects.filter(among, state=Job.State.QUEUED).exclude(needs__state__in=unmet)


def claim(worker: str, among: Q = _ALL) -> Job | None:
    """Take the oldest job that is ready. Of workers that race, the UPDATE lets one win."""
    while job := ready(among).select_related("project").order_by("pk").first():
        now = timezone.now()
        unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempt=job.attempt)
        if unclaimed.update(
            state=Job.State.RUNNING,
            attempt=job.attempt + 1,
            worker=worker,
            progress=0,
            step="Starting",
            started_at=now,
            heartbeat_at=now,
            expected_at=None,
        ):
            job.attempt += 1
            return job
    return None


def beat(job: Job) -> bool:
    """Renew the lease. False means that the job was cancelled, has ended or was taken away."""
    return _update(job, heartbeat_at=timezone.now())


def report(job: Job, share: float, step: str, seconds_left: float | None) -> None:
    expected_at = None if seconds_left is None else timezone.now() + timedelta(seconds=seconds_left)
    _update(job, progress=share, step=step, expected_at=expected_at)


@transaction.atomic
def finish(job: Job, store: Callable[[], object]) -> None:
    if _update(job, state=Job.State.DONE, progress=1, step="", finished_at=timezone.now()):
        store()
        broker.wake(broker.RUN_JOBS)


@transaction.atomic
def fail(job: Job, cause: str) -> None:
    now = timezone.now()
    if _update(job, state=Job.State.FAILED, error=cause, finished_at=now):
        waiting = jobs.group_of(job).filter(state=Job.State.QUEUED)
        waiting.update(state=Job.State.CANCELLED, finished_at=now)


def crashed(job: Job, cause: str) -> None:
    """The attempt died without a word. Try again, unless that keeps happening."""
    if job.crashes + 1 >= MAX_CRASHES:
        fail(job, f"It stopped {MAX_CRASHES} times. {cause}")
    else:
        release(job, crashes=F("crashes") + 1)


def release(job: Job, **fields: Any) -> None:
    """Hand the job back for another attempt."""
    _update(job, state=Job.State.QUEUED, progress=0, step="", **fields)


def reclaim_abandoned(watching_since: datetime) -> None:
    silent_since = timezone.now() - LEASE
    for job in Job.objects.filter(state=Job.State.RUNNING):
        last_sign = max(job.heartbeat_at or watching_since, watching_since)
        if last_sign < silent_since or workers.has_died(job.worker):
            crashed(job, "Its worker went silent. Check that machine's memory and log, then retry.")


def _update(job: Job, **fields: Any) -> bool:
    held = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
    return bool(held.update(**fields))
