"""The people at the review desk: their pace, and how far they agree."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count

from annotator.models import Project, Queue, ReviewItem, Verdict
from annotator.models.review import STANDING
from mlcore.corpus.utterance import Utterance
from mlcore.review.agreement import Agreement, measure_agreement
from mlcore.review.pace import verdicts_per_hour

# Enough to know agreement to about a point, and it keeps the page quick.
MAX_PAIRS = 2000


@dataclass(frozen=True)
class Reviewer:
    name: str
    verdicts: int
    corrections: int
    per_hour: float | None
    last_at: datetime

    @property
    def change_rate(self) -> float:
        return self.corrections / self.verdicts


def measure(project: Project) -> list[Reviewer]:
    """Everyone with a verdict that stands, the busiest first."""
    verdicts = Verdict.objects.filter(STANDING, item__queue__project=project).order_by("pk")
    moments: defaultdict[int, list[datetime]] = defaultdict(list)
    corrections: defaultdict[int, int] = defaultdict(int)
    for user, moment, is_hit in verdicts.values_list("annotator", "created_at", "is_correction"):
        moments[user].append(moment)
        corrections[user] += is_hit
    names = dict(User.objects.filter(pk__in=moments).values_list("pk", "username"))
    reviewers = (
        Reviewer(
            names[user],
            len(times),
            corrections[user],
            verdicts_per_hour([time.timestamp() for time in times]),
            times[-1],
        )
        for user, times in moments.items()
    )
    return sorted(reviewers, key=lambda reviewer: (-reviewer.verdicts, reviewer.name))


def agreement(project: Project) -> Agreement:
    """Between the newest second opinions and the verdicts that they repeat."""
    pairs = Verdict.objects.filter(
        STANDING,
        item__queue__in=project.queues.filter(kind=Queue.Kind.SECOND_OPINION),
        item__source__verdicts__isnull=False,
        item__source__verdicts__undone_at=None,
    ).values_list(
        "item__utterance__text", "item__utterance__tokens", "item__source__verdicts__spans", "spans"
    )
    return measure_agreement(
        (Utterance(text, tokens=tokens).bounds(), first, second)
        for text, tokens, first, second in pairs.order_by("-pk")[:MAX_PAIRS]
    )


def waiting(project: Project, kind: Queue.Kind) -> dict[int, int]:
    """The number of open items in each queue of this kind that has any."""
    items = ReviewItem.objects.filter(queue__in=project.queues.filter(kind=kind), is_open=True)
    return dict(items.values_list("queue").annotate(Count("pk")))
