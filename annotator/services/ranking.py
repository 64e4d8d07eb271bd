"""Keeping a ranked queue's review items in step with its scan and the verdicts so far.

Only the top of the ranking has rows. A reorder puts its items before all others, so rows from
earlier reorders stay behind them as a reserve.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db.models import F, Max, Min, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotator.models import Queue, ReviewItem, Scan, Status, Utterance, Verdict
from annotator.services import labels

if TYPE_CHECKING:
    from annotator.services.scan_order import ScanOrder, Suspects

FIRST_ITEMS = 300
REORDERED_ITEMS = 50
_RANKED = ["is_open", "rank", "score", "chance", "suspect", "error_kind", "suggestion", "reason"]


def order_of(scan: Scan) -> "ScanOrder":
    from annotator.services.scan_order import ScanOrder  # Imports scipy, which few requests need.

    return ScanOrder(scan)


def stale_queues() -> QuerySet[Queue]:
    """Each split's newest ranked queue, if labels have changed since it was ordered."""
    ranked = Queue.objects.filter(kind=Queue.Kind.RANKED, scan__isnull=False)
    newest = ranked.filter(split=OuterRef("split")).order_by("-scan").values("pk")[:1]
    usable = ranked.filter(scan__is_pruned=False, project__is_hidden=False)
    return usable.filter(pk=Subquery(newest), ranked_version__lt=F("split__version"))


def open_queue(order: "ScanOrder", top: "Suspects") -> Queue:
    """`top` is ranked beforehand, so that the transaction around this stays short."""
    scan = order.scan
    queue = Queue.objects.create(
        project=scan.project, split=scan.split, kind=Queue.Kind.RANKED, scan=scan
    )
    if not _put_first(queue, order, top):
        rebuild(Scan.objects.get(pk=scan.pk))
    return queue


def rebuild(scan: Scan) -> None:
    """Order the queue anew, after the scan's types or threshold have changed."""
    reorder(Queue.objects.get(scan=scan), order_of(scan), FIRST_ITEMS)


def reorder(queue: Queue, order: "ScanOrder", items: int = REORDERED_ITEMS) -> None:
    # Items that people hold or have skipped must not crowd out fresh ones.
    served = queue.items.filter(is_open=True, served__isnull=False).count()
    _put_first(queue, order, order.top(min(items + served, FIRST_ITEMS), without=_judged(queue)))


def leave_as_it_is(queue: Queue) -> None:
    """Stop counting the queue as stale, until labels change again."""
    Queue.objects.filter(pk=queue.pk).update(ranked_version=queue.split.version)


def extend(queue: Queue) -> bool:
    """Give rows to the next utterances of the ranking, and say whether there were any.

    For an annotator who has used up the rows, which takes a stopped worker or many skips.
    """
    waiting = queue.items.filter(is_open=True, utterance__status=Status.UNREVIEWED)
    if queue.scan is None or queue.scan.is_pruned or queue.remaining <= waiting.count():
        return False
    order = order_of(queue.scan)
    top = order.top(FIRST_ITEMS, without=[*_utterances(waiting), *_judged(queue)])
    with labels.locked(queue.project):
        _write(queue, top, queue.items.aggregate(rank=Max("rank", default=0))["rank"] + 1)
    return bool(top.findings)


def _put_first(queue: Queue, order: "ScanOrder", top: "Suspects") -> bool:
    """False if the queue was narrowed, or ordered by another worker, in the meantime."""
    with labels.locked(queue.project):
        stored = Queue.objects.select_related("scan__project").filter(pk=queue.pk).first()
        if not (stored and order.suits(stored.scan) and stored.ranked_version <= top.version):
            return False
        waiting = queue.items.filter(is_open=True)
        free = waiting.exclude(lease_expires_at__gt=timezone.now())
        _withdraw(free, order.not_queued(_utterances(free)))
        first = waiting.aggregate(rank=Min("rank", default=0))["rank"]
        _write(queue, top, first - len(top.findings))
        queue.remaining, queue.ranked_version = top.remaining, top.version
        queue.save(update_fields=["remaining", "ranked_version"])
    return True


def _write(queue: Queue, top: "Suspects", first_rank: int) -> None:
    """Leaves out utterances that changed while they were ranked, or that someone is looking at."""
    unchanged = Utterance.objects.filter(pk__in=top.findings, change__number__lte=top.version)
    splits = dict(unchanged.values_list("pk", "split"))
    leased = queue.items.filter(leased_to__isnull=False, lease_expires_at__gt=timezone.now())
    held = set(_utterances(leased))
    items = [
        ReviewItem(
            queue=queue,
            utterance_id=pk,
            rank=rank,
            score=finding.score,
            chance=finding.chance,
            suspect=[finding.suspect],
            error_kind=finding.kind,
            suggestion=finding.suggestion,
            reason=finding.reason,
        )
        for rank, (pk, finding) in enumerate(top.findings.items(), first_rank)
        if splits.get(pk) == queue.split_id and pk not in held
    ]
    ReviewItem.objects.bulk_create(
        items, update_conflicts=True, unique_fields=["queue", "utterance"], update_fields=_RANKED
    )


def _withdraw(items: QuerySet[ReviewItem], utterances: Sequence[int]) -> None:
    """An item that was ever served may still get a verdict, so it is closed and not deleted."""
    for start in range(0, len(utterances), FIRST_ITEMS):
        unwanted = items.filter(utterance__in=utterances[start : start + FIRST_ITEMS])
        unwanted.filter(served=None).delete()
        unwanted.update(is_open=False)


def _judged(queue: Queue) -> list[int]:
    """An item takes one verdict, even if an import has since made its utterance unreviewed."""
    standing = Verdict.objects.filter(undone_at=None, item__queue=queue)
    return list(standing.values_list("item__utterance", flat=True))


def _utterances(items: QuerySet[ReviewItem]) -> list[int]:
    return list(items.values_list("utterance", flat=True))
