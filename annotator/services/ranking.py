"""Keeping a ranked queue's review items in step with its scan and the verdicts so far.

Only the top of the ranking has rows. A reorder puts its items before all others, so rows from
earlier reorders stay behind them as a reserve.
"""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db.models import F, Max, Min, OuterRef, QuerySet, Subquery
from django.utils import timezone
from more_itertools import chunked

from annotator.models import Queue, ReviewItem, Scan, Status, Utterance, Verdict
from annotator.services import broker, labels

if TYPE_CHECKING:
    from annotator.services.scan_order import ScanOrder, Suspects

FIRST_ITEMS = 300
REORDERED_ITEMS = 50
_RANKED = ["is_open", "rank", "score", "chance", "suspect", "error_kind", "suggestion", "reason"]
# Opening a ranking takes seconds and much memory, so one request at a time does it.
_extending = threading.Lock()


def order_of(scan: Scan) -> "ScanOrder":
    from annotator.services.scan_order import ScanOrder  # Imports numpy, which few requests need.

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


def narrow(scan: Scan) -> None:
    """Withdraw the items that the scan's new types and threshold leave out.

    That needs no ranking, and so is quick. The worker then orders the rest.
    """
    from annotator.services.scan_order import narrowed

    queue = Queue.objects.select_related("split").get(scan=scan)
    with labels.locked(scan.project):
        left_out, queue.remaining = narrowed(scan, _utterances(_free(queue)))
        _withdraw(queue, left_out)
        # One change behind is what makes a queue stale.
        queue.ranked_version = queue.split.version - 1
        queue.save(update_fields=["remaining", "ranked_version"])
        broker.wake(broker.REORDER)


def catch_up(queue: Queue) -> None:
    """Do at once what the worker is about to do. For commands, which may run without one."""
    if queue.scan and stale_queues().filter(pk=queue.pk).exists():
        rebuild(queue.scan)
        queue.refresh_from_db(fields=["remaining", "ranked_version"])


def rebuild(scan: Scan) -> None:
    reorder(Queue.objects.get(scan=scan), order_of(scan), FIRST_ITEMS)


def reorder(queue: Queue, order: "ScanOrder", items: int = REORDERED_ITEMS) -> None:
    free = _free(queue).filter(utterance__status=Status.UNREVIEWED)
    # Skipped items must not crowd out fresh ones, and the reserve must not run out.
    items += min(free.exclude(served=None).count(), FIRST_ITEMS)
    if free.filter(served=None).count() < FIRST_ITEMS // 2:
        items = max(items, FIRST_ITEMS)
    _put_first(queue, order, order.top(items, _judged(queue), held=_utterances(_leased(queue))))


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
    if not _extending.acquire(blocking=False):
        with _extending:
            return True  # Another request has added them meanwhile.
    try:
        top = order_of(queue.scan).top(FIRST_ITEMS, [*_utterances(waiting), *_judged(queue)])
        with labels.locked(queue.project):
            _write(queue, top, queue.items.aggregate(rank=Max("rank", default=0))["rank"] + 1)
    finally:
        _extending.release()
    return bool(top.findings)


def _put_first(queue: Queue, order: "ScanOrder", top: "Suspects") -> bool:
    """False if the queue was narrowed, or ordered by another worker, in the meantime."""
    outdated = order.not_queued(_utterances(_free(queue)))
    with labels.locked(queue.project):
        stored = Queue.objects.select_related("scan__project").filter(pk=queue.pk).first()
        if not (stored and order.suits(stored.scan) and stored.ranked_version <= top.version):
            return False
        _withdraw(queue, outdated)
        first = queue.items.filter(is_open=True).aggregate(rank=Min("rank", default=0))["rank"]
        _write(queue, top, first - len(top.findings))
        queue.remaining, queue.ranked_version = top.remaining, top.version
        queue.save(update_fields=["remaining", "ranked_version"])
    return True


def _write(queue: Queue, top: "Suspects", first_rank: int) -> None:
    """Leaves out utterances that changed while they were ranked, or that someone is looking at."""
    unchanged = Utterance.objects.filter(pk__in=top.findings, change__number__lte=top.version)
    splits, held = dict(unchanged.values_list("pk", "split")), set(_utterances(_leased(queue)))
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


def _withdraw(queue: Queue, utterances: Sequence[int]) -> None:
    """Closed and not deleted, because an item that was ever served may still get a verdict."""
    for chunk in chunked(utterances, FIRST_ITEMS):
        _free(queue).filter(utterance__in=chunk).update(is_open=False)


def _free(queue: Queue) -> QuerySet[ReviewItem]:
    return queue.items.filter(is_open=True).exclude(lease_expires_at__gt=timezone.now())


def _leased(queue: Queue) -> QuerySet[ReviewItem]:
    return queue.items.filter(leased_to__isnull=False, lease_expires_at__gt=timezone.now())


def _judged(queue: Queue) -> list[int]:
    """An item takes one verdict, even if an import has since made its utterance unreviewed."""
    standing = Verdict.objects.filter(undone_at=None, item__queue=queue)
    return list(standing.values_list("item__utterance", flat=True))


def _utterances(items: QuerySet[ReviewItem]) -> list[int]:
    return list(items.values_list("utterance", flat=True))
