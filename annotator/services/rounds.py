"""Rounds of review. The end of one retrains the model, and review goes on meanwhile."""

from typing import NamedTuple

from annotator.models import Project, Queue, SplitName, Status
from annotator.services import jobs, training


class CurrentRound(NamedTuple):
    number: int
    size: int
    done: int
    # Training utterances reviewed in all rounds.
    reviewed: int


def current(project: Project) -> CurrentRound:
    return _measure(project, project.queues.filter(kind=Queue.Kind.RANKED).order_by("scan").last())


def note_verdict(queue: Queue) -> None:
    """End the round if this verdict completes it. Call it inside the verdict's transaction."""
    project = queue.project
    state = _measure(project, queue if queue.kind == Queue.Kind.RANKED else None)
    if state.done >= state.size:
        model = None
        if project.splits.get(name=SplitName.TEST).size:
            # When review outruns training, only the newest labels are worth the wait.
            for job in project.jobs.filter(model__in=project.rounds.values("model"), attempt=0):
                jobs.cancel(job)
            model = training.retrain(project)[-1]
        project.rounds.create(number=state.number, reviewed=state.reviewed, model=model)


def _measure(project: Project, queue: Queue | None) -> CurrentRound:
    """A round is the project's share of the training split, or the whole queue if that is less."""
    train = project.splits.get(name=SplitName.TRAIN)
    last = project.rounds.order_by("number").last()
    reviewed = train.count_reviewed()
    done = max(0, reviewed - (last.reviewed if last else 0))
    size = max(1, round(train.size * project.round_percent / 100))
    if queue:
        # `remaining` lags behind the verdicts until the worker has reordered the queue.
        left = queue.remaining - (train.version - queue.ranked_version)
        if done + left < size:
            waiting = queue.items.filter(is_open=True, utterance__status=Status.UNREVIEWED)
            size = min(size, done + max(left, waiting.count())) or size
    return CurrentRound(last.number + 1 if last else 1, size, done, reviewed)
