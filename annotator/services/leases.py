"""Handing out review items, each to one annotator at a time."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Flag, Project, Queue, ReviewItem, Revision, Role, Status, Verdict
from annotator.services import access, labels, ranking

LEASE = timedelta(minutes=15)
_REFILLS = 3

Kind = Queue.Kind
_Skip = ReviewItem.skipped_by.through


def awaits_audit(utterance_field: str) -> Exists:
    """Whether an audit has drawn the utterance and not yet read it.

    Mending such an utterance first would make the audit too hopeful.
    """
    drawn = ReviewItem.objects.filter(is_open=True, queue__kind=Kind.AUDIT)
    return Exists(drawn.filter(utterance=OuterRef(utterance_field)))


_UNREVIEWED = Q(utterance__status=Status.UNREVIEWED)
# What must still hold for an open item of each kind to be worth a person's time.
_STILL_NEEDED = {
    Kind.RANKED: _UNREVIEWED & ~awaits_audit("utterance"),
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
    return project.queues.filter(kind=Kind.RANKED).order_by("-scan_id", "-pk").first()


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
    item.save(update_fields=["is_open", "leased_to", "lease_expires_at", "served"])


def revision_to_judge(item: ReviewItem) -> Revision:
    """The current labels, or for a second opinion those that the first annotator saw."""
    if item.queue.kind == Kind.SECOND_OPINION:
        return Verdict.objects.filter(item=item.source_id).latest("pk").revision
    return Revision.objects.get(utterance=item.utterance_id, change=item.utterance.change_id)


def skip(item: ReviewItem, user: User, comment: str = "") -> None:
    """Leave the item to others. With a comment, also flag its utterance for the lead."""
    project = item.queue.project
    with labels.locked(project):
        item.skipped_by.add(user)
        mine = ReviewItem.objects.filter(pk=item.pk, leased_to=user)
        mine.update(leased_to=None, lease_expires_at=None)
        if comment:
            project.flags.get_or_create(
                utterance_id=item.utterance_id, author=user, comment=comment, resolved_at=None
            )


def unskip(item: ReviewItem, user: User) -> None:
    """Take back a skip, and the flag that came with it."""
    with labels.locked(item.queue.project):
        if _Skip.objects.filter(user=user, reviewitem=item).delete()[0]:
            flags = Flag.objects.filter(utterance=item.utterance_id, author=user, resolved_at=None)
            flags.filter(pk__in=flags.order_by("-pk")[:1]).delete()


def unskip_all(queue: Queue, user: User) -> None:
    _Skip.objects.filter(user=user, reviewitem__queue=queue).delete()


def resolve_flag(flag: Flag) -> None:
    flag.resolved_at = timezone.now()
    flag.save(update_fields=["resolved_at"])


def open_queues(project: Project, role: Role) -> list[Queue]:
    """The newest scan's queue, then the queues of other kinds that this role may work in."""
    ranked = newest_ranked_queue(project)
    others = project.queues.exclude(kind=Kind.RANKED).order_by("pk")
    return [queue for queue in (ranked, *others) if queue and role in roles_for(queue)]


def count_waiting(queue: Queue, user: User) -> int:
    return _available(queue, user).count() + _count_without_rows(queue)


def count_skipped(queue: Queue, user: User) -> int:
    return _needed(queue).filter(skipped_by=user).count()


def _lease(queue: Queue, user: User, held: Collection[int]) -> ReviewItem | None:
    def first(items: QuerySet[ReviewItem], order: str) -> ReviewItem | None:
        return items.select_related("utterance").order_by(order).first()

    with labels.locked(queue.project):
        # Mostly there are none, and this query is far cheaper to build than the full one.
        mine = set(queue.items.filter(leased_to=user).values_list("pk", flat=True)) - set(held)
        item = first(_needed(queue).filter(pk__in=mine), "lease_expires_at") if mine else None
        item = item or first(_available(queue, user).exclude(pk__in=held), "rank")
        if item is not None:
            lease_to(item, user)
    return item


def _needed(queue: Queue) -> QuerySet[ReviewItem]:
    items = queue.items.filter(_STILL_NEEDED[Kind(queue.kind)], is_open=True)
    # An utterance that was held out for the test split must not be shown with a suggestion.
    return items.filter(utterance__split=queue.split_id) if queue.kind == Kind.RANKED else items


def _available(queue: Queue, user: User) -> QuerySet[ReviewItem]:
    unclaimed = Q(leased_to=None) | Q(leased_to=user) | Q(lease_expires_at__lt=timezone.now())
    items = _needed(queue).filter(unclaimed).exclude(skipped_by=user)
    if queue.kind == Kind.SECOND_OPINION:
        return items.exclude(source__verdicts__annotator=user)
    return items


def _count_without_rows(queue: Queue) -> int:
    if queue.kind != Kind.RANKED:
        return 0
    # `remaining` dates from the last reorder, so it still counts what was settled after that.
    counted = Q(_UNREVIEWED, is_open=True) | Q(utterance__change__number__gt=queue.ranked_version)
    return max(0, queue.remaining - queue.items.filter(counted).count())
