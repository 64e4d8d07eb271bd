"""Rounds of review. The end of one retrains the model, and review goes on meanwhile."""

from typing import NamedTuple

from annotator.models import Project, Queue, SplitName, Status
from annotator.services import training


class CurrentRound(NamedTuple):
    number: int
    size: int
    done: int
    # Training utterances reviewed in all rounds.
    reviewed: int


def current(project: Project, *, ends_with_queue: bool = True) -> CurrentRound:
    """A round is the project's share of the training split, or the whole queue if that is less."""
    train = project.splits.get(name=SplitName.TRAIN)
    last = project.rounds.order_by("number").last()
    reviewed = train.count_reviewed()
    done = max(0, reviewed - (last.reviewed if last else 0))
    size = max(1, round(train.size * project.round_percent / 100))
    queue = train.queues.filter(kind=Queue.Kind.RANKED).order_by("scan").last()
    if ends_with_queue and queue:
        size = min(size, done + _left_in(queue)) or size
    return CurrentRound(last.number + 1 if last else 1, size, done, reviewed)


def note_verdict(queue: Queue) -> None:
    """End the round if this verdict completes it. Call it inside the verdict's transaction."""
    project = queue.project
    state = current(project, ends_with_queue=queue.kind == Queue.Kind.RANKED)
    if state.done >= state.size:
        project.rounds.create(number=state.number, reviewed=state.reviewed)
        if project.splits.get(name=SplitName.TEST).size:
            training.retrain(project)


def _left_in(queue: Queue) -> int:
    # `queue.remaining` lags behind the verdicts until the worker has reordered the queue.
    changes_since = queue.project.changes.filter(number__gt=queue.ranked_version).count()
    still_open = queue.items.filter(is_open=True, utterance__status=Status.UNREVIEWED)
    return max(queue.remaining - changes_since, still_open.count())
