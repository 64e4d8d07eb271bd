"""Leaving a review item to others, with or without a flag for the lead."""

from django.contrib.auth.models import User

from annotator.models import Flag, Queue, ReviewItem
from annotator.services import labels

_Skip = ReviewItem.skipped_by.through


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


def unskip(item: ReviewItem, user: User, *, flag: bool = False) -> None:
    """Take back a skip. If it came with a `flag`, that goes too."""
    with labels.locked(item.queue.project):
        if _Skip.objects.filter(user=user, reviewitem=item).delete()[0] and flag:
            flags = Flag.objects.filter(utterance=item.utterance_id, author=user, resolved_at=None)
            flags.filter(pk__in=flags.order_by("-pk")[:1]).delete()


def unskip_all(queue: Queue, user: User) -> None:
    _Skip.objects.filter(user=user, reviewitem__queue=queue).delete()
