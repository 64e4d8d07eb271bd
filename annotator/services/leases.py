"""Handing out review items, each to one annotator at a time."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Project, Queue, ReviewItem, Revision, Role, Status, Verdict
from annotator.prepared import Prepared, save_fields
from annotator.services import access, labels, ranking

LEASE = timedelta(minutes=15)
_REFILLS = 3
_LEASE_FIELDS = ("is_open", "served", "leased_to", "lease_expires_at")

Kind = Queue.Kind


def awaits_audit(utterance_field: str) -> Exists:
    """Whether an audit has drawn the utterance and not yet read it.

    Mending such an utterance first would make the audit too hopeful.
    """
    drawn = ReviewItem.objects.filter(is_open=True, queue__kind=Kind.AUDIT)
    return Exists(drawn.filter(utterance=OuterRef(utterance_field)))


_UNREVIEWED = Q(utterance__status=Status.UNREVIEWED)
# An utterance that has moved to the test split must not be shown with a suggestion.
_NOT_HELD_OUT = Q(utterance__split=F("queue__split"))
# What must still hold for an open item of each kind to be worth a person's time.
_STILL_NEEDED: dict[str, Q] = {
    Kind.RANKED: Q(_UNREVIEWED, _NOT_HELD_OUT, ~awaits_audit("utterance")),
    Kind.PRE_LABEL: _UNREVIEWED,
    Kind.AUDIT: Q(),
    Kind.TEST_CHECK: _UNREVIEWED | Q(utterance__status=Status.BULK_FIXED),
    Kind.SECOND_OPINION: Q(source__is_open=False),
    Kind.ADJUDICATION: Q(),
}


class RefillPendingError(Exception):
    """The ranking holds more utterances, but others took the new rows first."""


def roles_for(queue: Queue) -> Collection[Role]:
    return access.LEADS if queue.kind == Kind.ADJUDICATION else access.EVERYONE


def newest_ranked_queue(project: Project) -> Queue | None:
    return _with_project(_newest_ranked.first(project.pk), project)


def find_queue(project: Project, pk: int) -> Queue | None:
    return _with_project(_queue.first(project.pk, pk), project)


def find_item(pk: int) -> ReviewItem | None:
    return _item.first(pk)


def next_item(queue: Queue, user: User, held: Collection[int] = ()) -> ReviewItem | None:
    """Lease the item that `user` should judge next, apart from the `held` ones.

    An item that they have been given and have not judged comes first. None when none is left.
    """
    for _ in range(_REFILLS):
        if item := _lease(queue, user, held):
            return item
        if not ranking.extend(queue):
            # The worker, or another request, may have added the last rows a moment ago.
            return _lease(queue, user, held)
    raise RefillPendingError


def lease_to(item: ReviewItem, user: User) -> None:
    """Call it inside `labels.locked`, which is what keeps two people from one item."""
    now = timezone.now()
    # A running lease is not renewed, so that expiry keeps one person's items in the order given.
    if item.leased_to_id != user.pk or (item.lease_expires_at or now) <= now:
        item.leased_to, item.lease_expires_at = user, now + LEASE
    item.is_open, item.served = True, revision_to_judge(item)
    save_fields([item], *_LEASE_FIELDS)


def close(item: ReviewItem, judged: Revision) -> None:
    item.is_open, item.served, item.leased_to, item.lease_expires_at = False, judged, None, None
    save_fields([item], *_LEASE_FIELDS)


def revision_to_judge(item: ReviewItem) -> Revision:
    """The current labels, or for a second opinion those that the first annotator saw."""
    if item.queue.kind == Kind.SECOND_OPINION:
        return Verdict.objects.filter(item=item.source_id).latest("pk").revision
    return _revision.get(item.utterance_id, item.utterance.change_id)


def open_queues(project: Project, role: Role) -> list[Queue]:
    """The newest scan's queue, then the queues of other kinds that this role may work in."""
    ranked = newest_ranked_queue(project)
    others = project.queues.exclude(kind=Kind.RANKED).order_by("pk")
    return [queue for queue in (ranked, *others) if queue and role in roles_for(queue)]


def count_waiting(queue: Queue, user: User) -> int:
    available = _available(queue.pk, user.pk, timezone.now(), queue.kind)
    return available.count() + _count_without_rows(queue)


def count_skipped(queue: Queue, user: User) -> int:
    return _needed(queue.pk, queue.kind).filter(skipped_by=user).count()


def _lease(queue: Queue, user: User, held: Collection[int]) -> ReviewItem | None:
    with labels.locked(queue.project):
        mine = [item.pk for item in _leased.all(queue.pk, user.pk, kind=queue.kind)]
        if unseen := [pk for pk in mine if pk not in held]:
            item = queue.items.filter(pk=unseen[0]).select_related("utterance").first()
        else:
            lost = set(held).difference(mine)
            item = _first_free.first(queue.pk, user.pk, timezone.now(), *lost, kind=queue.kind)
        if item is not None:
            item.queue = queue
            lease_to(item, user)
    return item


@Prepared
def _leased(queue: int, user: int, *, kind: str) -> QuerySet[ReviewItem]:
    return _needed(queue, kind).filter(leased_to=user).order_by("lease_expires_at").only("pk")


@Prepared
def _first_free(
    queue: int, user: int, now: datetime, *without: int, kind: str
) -> QuerySet[ReviewItem]:
    free = _available(queue, user, now, kind).exclude(leased_to=user)
    return free.exclude(pk__in=without).select_related("utterance").order_by("rank")[:1]


@Prepared
def _newest_ranked(project: int) -> QuerySet[Queue]:
    return Queue.objects.filter(project=project, kind=Kind.RANKED).order_by("-scan_id", "-pk")[:1]


@Prepared
def _queue(project: int, pk: int) -> QuerySet[Queue]:
    return Queue.objects.filter(project=project, pk=pk)


def _with_project(queue: Queue | None, project: Project) -> Queue | None:
    if queue:
        queue.project = project
    return queue


@Prepared
def _item(pk: int) -> QuerySet[ReviewItem]:
    items = ReviewItem.objects.filter(pk=pk, queue__project__is_hidden=False)
    return items.select_related("queue__project")


@Prepared
def _revision(utterance: int, change: int) -> QuerySet[Revision]:
    return Revision.objects.filter(utterance=utterance, change=change)


def _needed(queue: int, kind: str) -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(_STILL_NEEDED[kind], queue=queue, is_open=True)


def _available(queue: int, user: int, now: datetime, kind: str) -> QuerySet[ReviewItem]:
    unclaimed = Q(leased_to=None) | Q(leased_to=user) | Q(lease_expires_at__lt=now)
    items = _needed(queue, kind).filter(unclaimed).exclude(skipped_by=user)
    return items.exclude(source__verdicts__annotator=user) if kind == Kind.SECOND_OPINION else items


def _count_without_rows(queue: Queue) -> int:
    if queue.kind != Kind.RANKED:
        return 0
    # `remaining` dates from the last reorder, so it still counts what was settled after that.
    counted = Q(_UNREVIEWED, is_open=True) | Q(utterance__change__number__gt=queue.ranked_version)
    return max(0, queue.remaining - queue.items.filter(counted).count())
