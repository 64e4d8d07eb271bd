"""Rounds of review. The end of one retrains the model, and review goes on meanwhile."""

from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery

from annotator.models import Project, Queue, Round, Split, SplitName, Status, Utterance
from annotator.models.corpus import REVIEWED
from annotator.prepared import Prepared
from annotator.services import jobs, leases, training


class CurrentRound(NamedTuple):
    number: int
    size: int
    done: int
    # Training utterances reviewed in all rounds.
    reviewed: int


def current(project: Project) -> CurrentRound:
    return _measure(project, leases.newest_ranked_queue(project))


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
    train, last = _train.get(project.pk), _last_round.first(project.pk)
    reviewed = train.reviewed or 0
    done = max(0, reviewed - (last.reviewed if last else 0))
    size = max(1, round(train.size * project.round_percent / 100))
    if queue:
        # `remaining` lags behind the verdicts until the worker has reordered the queue.
        left = queue.remaining - (train.version - queue.ranked_version)
        if done + left < size:
            waiting = queue.items.filter(is_open=True, utterance__status=Status.UNREVIEWED)
            size = min(size, done + max(left, waiting.count())) or size
    return CurrentRound(last.number + 1 if last else 1, size, done, reviewed)


@Prepared
def _train(project: int) -> QuerySet[Any]:
    reviewed = Utterance.objects.filter(REVIEWED, split=OuterRef("pk")).values("split")
    count = Subquery(reviewed.annotate(count=Count("*")).values("count"))
    return Split.objects.filter(project=project, name=SplitName.TRAIN).annotate(reviewed=count)


@Prepared
def _last_round(project: int) -> QuerySet[Round]:
    return Round.objects.filter(project=project).order_by("-number")[:1]
