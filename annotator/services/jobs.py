"""Starting, stopping and retrying background work."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Job, Project
from annotator.services import broker

_RECENT_JOBS = 200
# Scoring never starts again by itself, and a file that was refused would be refused again.
_NEEDS_RETRY = {"evaluate": Job.STOPPED, "import": ()}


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
    return Job.objects.filter(
        Q(pk=job.pk) | Q(pk__in=job.needed_by.all()) | Q(pk__in=job.needs.all())
    )


def cancel(job: Job) -> int:
    """A running job's worker notices at its next heartbeat, and ends the process."""
    unfinished = group_of(job).filter(state__in=Job.UNFINISHED)
    # Their work may be committed already, and could not be taken back.
    unfinished = unfinished.exclude(kind__in=Job.RESHAPING, state=Job.State.RUNNING)
    return unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> int:
    """Queue the group's failed and cancelled jobs again. What is done stays done."""
    stopped = group_of(job).filter(state__in=Job.STOPPED)
    count = stopped.update(
        state=Job.State.QUEUED, crashes=0, error="", progress=0, step="", finished_at=None
    )
    broker.wake(broker.RUN_JOBS)
    return count


class Summary(NamedTuple):
    state: Job.State
    share: float
    # What is happening, or why it stopped, and to which job.
    step: str = ""
    job: Job | None = None
    seconds_left: float | None = None

    @property
    def has_stopped(self) -> bool:
        return self.state in Job.STOPPED


def summarise(group: Iterable[Job]) -> Summary:
    """Several jobs as one."""
    members = sorted(group, key=lambda job: job.pk)
    first_in = {job.state: job for job in reversed(members)}
    share = sum(j.progress * j.weight for j in members) / (sum(j.weight for j in members) or 1)
    if job := first_in.get(Job.State.FAILED):
        return Summary(Job.State.FAILED, share, f"{job.title} failed. {job.error}", job)
    if job := first_in.get(Job.State.RUNNING):
        left = _seconds_left(job, members)
        return Summary(Job.State.RUNNING, share, f"{job.title}: {job.step}", job, left)
    if job := first_in.get(Job.State.QUEUED):
        return Summary(Job.State.QUEUED, share, f"{job.title}: Waiting for a free worker", job)
    if job := first_in.get(Job.State.CANCELLED):
        return Summary(Job.State.CANCELLED, share, f"{job.title} was cancelled.", job)
    return Summary(Job.State.DONE, 1)


def _seconds_left(pacemaker: Job, members: Sequence[Job]) -> float | None:
    """For all `members`, if they go at the pace of one that is running."""
    left = pacemaker.seconds_left
    if left is None:
        return None
    queued = sum(job.weight for job in members if job.state == Job.State.QUEUED)
    running = sum(job.state == Job.State.RUNNING for job in members)
    return left + (pacemaker.seconds + left) * queued / pacemaker.weight / running


def activity(project: Project) -> list[Summary]:
    """The work that is going on, and failures that no later work of their kind has replaced."""
    groups: dict[object, list[Job]] = {}
    for job in project.jobs.defer("options").order_by("-pk")[:_RECENT_JOBS]:
        groups.setdefault(
            (job.scan_id, job.model_id) if job.scan_id or job.model_id else job.pk, []
        ).append(job)
    shown, replaced = [], set()
    for members in groups.values():
        summary, kind = summarise(members), members[0].kind.split(".")[0]
        needs_retry = summary.state in _NEEDS_RETRY.get(kind, [Job.State.FAILED])
        if summary.state in Job.UNFINISHED or (needs_retry and kind not in replaced):
            shown.append(summary)
        # Erasing one call does not make up for another.
        elif kind != "erase":
            replaced.add(kind)
    return shown[::-1]
