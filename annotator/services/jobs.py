"""Starting, stopping and retrying background work."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Job, Project
from annotator.services import broker


@transaction.atomic
def enqueue(
    project: Project, kind: str, title: str, *, needs: Iterable[Job] = (), **fields: Any
) -> Job:
    """A job that runs once those that it `needs` are done."""
    job = Job.objects.create(project=project, kind=kind, title=title, **fields)
    job.needs.add(*needs)
    broker.wake(broker.RUN_JOBS)
    return job


def group_of(job: Job) -> QuerySet[Job]:
    """The jobs that serve the same end as this one: they stop and go on together."""
    if job.scan_id:
        return Job.objects.filter(scan=job.scan_id)
    if job.model_id:
        return Job.objects.filter(model=job.model_id)
    return Job.objects.filter(Q(pk=job.pk) | Q(pk__in=job.needed_by.all()))


def cancel(job: Job) -> int:
    """A running job's worker notices at its next heartbeat, and ends the process."""
    unfinished = group_of(job).filter(state__in=Job.UNFINISHED)
    return unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> int:
    """Queue the group's failed and cancelled jobs again. What is done stays done."""
    stopped = group_of(job).filter(state__in=[Job.State.FAILED, Job.State.CANCELLED])
    count = stopped.update(
        state=Job.State.QUEUED, crashes=0, error="", progress=0, step="", finished_at=None
    )
    broker.wake(broker.RUN_JOBS)
    return count


class Summary(NamedTuple):
    state: Job.State
    share: float
    # What is happening, or why it stopped.
    step: str


def summarise(group: Iterable[Job]) -> Summary:
    """Several jobs as one."""
    members = sorted(group, key=lambda job: job.pk)
    first_in = {job.state: job for job in reversed(members)}
    share = sum(j.progress * j.weight for j in members) / (sum(j.weight for j in members) or 1)
    if job := first_in.get(Job.State.FAILED):
        return Summary(Job.State.FAILED, share, f"{job.title} failed. {job.error}")
    if job := first_in.get(Job.State.RUNNING):
        return Summary(Job.State.RUNNING, share, f"{job.title}: {job.step}")
    if job := first_in.get(Job.State.QUEUED):
        return Summary(Job.State.QUEUED, share, f"{job.title}: Waiting for a free worker")
    if job := first_in.get(Job.State.CANCELLED):
        return Summary(Job.State.CANCELLED, share, f"{job.title} was cancelled.")
    return Summary(Job.State.DONE, 1, "")
