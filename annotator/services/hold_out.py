"""Making a test split out of part of the training split."""

import random

from django.contrib.auth.models import User

from annotator.models import Change, Mention, Project, ReviewItem, Split, SplitName
from annotator.services import labels
from annotator.services.reshaping import place, reshaping
from mlcore.errors import InputError

SHARE = 0.2


def hold_out(project: Project, author: User | None) -> int:
    """Move a random fifth of the calls to the test split, and return how many utterances moved.

    Models that were trained before have seen them, and are no longer scored.
    """
    with reshaping(project):
        train, test = (project.splits.get(name=n) for n in (SplitName.TRAIN, SplitName.TEST))
        if test.size:
            raise InputError("This project has a test split already.")
        held = _choose(train)
        kept = sorted(set(range(train.size)) - set(held))
        place(train, held, test)
        place(train, kept, train)
        test.layout = train.layout
        test.save(update_fields=["layout"])
        Mention.objects.filter(utterance__split=test).update(split=test)
        ReviewItem.objects.filter(utterance__split=test, is_open=True).update(is_open=False)
        change = Change(project=project, reason=Change.Reason.HOLD_OUT, author=author)
        labels.publish(change, [train.pk, test.pk])
    return len(held)


def _choose(train: Split) -> list[int]:
    """The positions of whole calls. Where there are none, copies of a text stay together."""
    has_calls = train.utterances.values("document").distinct()[:2].count() > 1
    groups: dict[object, list[int]] = {}
    rows = train.utterances.order_by("position").values_list("position", "document", "text")
    for position, document, text in rows.iterator():
        groups.setdefault(document if has_calls and document else text, []).append(position)
    if len(groups) < 2:
        raise InputError("The training split is too small to hold out a part of it.")
    chosen = random.Random(0).sample(list(groups.values()), max(1, round(SHARE * len(groups))))
    return sorted(position for group in chosen for position in group)
