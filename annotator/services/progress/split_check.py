"""Checking the test split: every utterance, in random order and without suggestions.

A ranked review would pull the test labels towards the models that they are meant to judge.
"""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, QuerySet

from annotator.models import Project, Queue, Split, SplitName, Status, Utterance
from annotator.services import labels
from annotator.services.progress import samples
from mlcore.errors import InputError


@dataclass(frozen=True)
class SplitCheck:
    split: Split
    total: int
    checked: int
    corrected: int
    # None until a lead starts the check.
    queue: Queue | None

    @cached_property
    def unqueued(self) -> int:
        """How many `start` would add: at first all that are unread, later those of a new import."""
        return _unqueued(self.split, self.queue)[: samples.MAX_ADDED].count()

    @property
    def share(self) -> float | None:
        return self.checked / self.total if self.total else None


def status(project: Project) -> SplitCheck:
    split = project.splits.get(name=SplitName.TEST)
    return SplitCheck(
        split=split,
        total=samples.labelled(split).count(),
        checked=split.count_reviewed(),
        corrected=split.settled.filter(status=Status.CORRECTED).count(),
        queue=split.queues.filter(kind=Queue.Kind.TEST_CHECK).first(),
    )


def start(project: Project) -> None:
    with labels.locked(project):
        split = project.splits.get(name=SplitName.TEST)
        if not samples.unread(split).exists():
            raise InputError("The test split has no labelled utterance that is still unchecked.")
        queue, _ = project.queues.get_or_create(split=split, kind=Queue.Kind.TEST_CHECK)
        samples.add_in_random_order(queue, _unqueued(split, queue))


def _unqueued(split: Split, queue: Queue | None) -> QuerySet[Utterance]:
    unread = samples.unread(split)
    return unread.exclude(Exists(queue.items.filter(utterance=OuterRef("pk")))) if queue else unread
