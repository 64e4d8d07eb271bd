"""Second opinions on a share of the verdicts, and adjudication where the two differ."""

import random

from django.db.models import QuerySet

from annotator.models import Queue, ReviewItem, Verdict
from annotator.prepared import Prepared

Kind = Queue.Kind


def follow_up(item: ReviewItem) -> None:
    """Queue what the item's verdict calls for. Call it whenever that verdict comes or goes."""
    queue = item.queue
    if queue.kind == Kind.SECOND_OPINION:
        _compare(item)
    elif queue.kind != Kind.ADJUDICATION:
        second = _follow_up.first(item.pk)
        # Seeded by the item, so that undoing a verdict and giving it again is no second draw.
        is_drawn = 100 * random.Random(item.pk).random() < queue.project.second_opinion_percent
        if second is not None:
            _compare(second)
        elif is_drawn:
            _add_item(Kind.SECOND_OPINION, item)


def answers(second: ReviewItem) -> list[Verdict]:
    """The first verdict and the second opinion on it, as far as they stand."""
    items = (second.source, second)
    return [verdict for item in items if item and (verdict := item.standing_verdict())]


@Prepared
def _follow_up(source: int) -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(source=source)


def _compare(second: ReviewItem) -> None:
    differ = len({verdict.spans for verdict in answers(second)}) > 1
    dispute = _add_item(Kind.ADJUDICATION, second) if differ else _follow_up.first(second.pk)
    if dispute is not None and dispute.standing_verdict() is None:
        dispute.is_open = differ
        dispute.save(update_fields=["is_open"])


def _add_item(kind: Queue.Kind, source: ReviewItem) -> ReviewItem:
    queue, _ = source.queue.project.queues.get_or_create(kind=kind, split_id=source.queue.split_id)
    defaults = {"source": source, "rank": source.pk}
    return queue.items.get_or_create(utterance_id=source.utterance_id, defaults=defaults)[0]
