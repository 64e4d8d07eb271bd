"""Checking the test split: every utterance, in random order and without suggestions.

A ranked review would pull the test labels towards the models that they are meant to judge.
"""

from dataclasses import dataclass

from annotator.models import Project, Queue, SplitName, Status
from annotator.services import labels
from annotator.services.progress import samples
from mlcore.errors import InputError


@dataclass(frozen=True)
class SplitCheck:
    total: int
    checked: int
    corrected: int
    # None until a lead starts the check.
    queue: Queue | None
    # Unread utterances that are not in the queue: all at first, later those of a new import.
    unqueued: int

    @property
    def share(self) -> float | None:
        return self.checked / self.total if self.total else None


def status(project: Project) -> SplitCheck:
    split = project.splits.get(name=SplitName.TEST)
    queue = split.queues.filter(kind=Queue.Kind.TEST_CHECK).first()
    unread = samples.unread(split)
    return SplitCheck(
        total=samples.labelled(split).count(),
        checked=split.count_reviewed(),
        corrected=split.settled.filter(status=Status.CORRECTED).count(),
        queue=queue,
        unqueued=(samples.not_in(queue, unread) if queue else unread).count(),
    )


def start(project: Project) -> None:
    with labels.locked(project):
        split = project.splits.get(name=SplitName.TEST)
        if not samples.unread(split).exists():
            raise InputError("The test split has no labelled utterance that is still unchecked.")
        queue, _ = project.queues.get_or_create(split=split, kind=Queue.Kind.TEST_CHECK)
        samples.add_in_random_order(queue, samples.not_in(queue, samples.unread(split)))
