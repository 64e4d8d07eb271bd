"""Making a test split out of part of the training split."""

import random

from django.contrib.auth.models import User
from django.db.models import QuerySet
from more_itertools import chunked

from annotator.models import Change, Job, Mention, Project, ReviewItem, Split, SplitName, Utterance
from annotator.services import jobs, labels
from annotator.services.reshaping import HOLD_OUT, close_gaps, require_no_readers, reshaping
from annotator.services.rows import BATCH
from mlcore.errors import InputError

SHARE = 0.2


def launch(project: Project, author: User) -> Job:
    with labels.locked(project):
        require_no_readers(project)
        train, _ = _splits(project)
        _grouping(train.utterances)
        pending = project.jobs.filter(kind=HOLD_OUT, state__in=Job.UNFINISHED).first()
        options = {"author": author.username}
        return pending or jobs.enqueue(
            project, HOLD_OUT, "Holding out a test split", options=options
        )


def hold_out(project: Project, author: User | None) -> int:
    """Move a random fifth of the calls to the test split, and return how many utterances moved.

    Models that were trained before have seen them, and are no longer scored.
    """
    with reshaping(project):
        train, test = _splits(project)
        held = _choose(train.utterances)
        for ids in chunked(held, BATCH):
            Utterance.objects.filter(pk__in=ids).update(split=test)
            Mention.objects.filter(utterance__in=ids).update(split=test)
        close_gaps(train)
        close_gaps(test)
        test.layout = train.layout
        test.save(update_fields=["layout"])
        ReviewItem.objects.filter(utterance__split=test, is_open=True).update(is_open=False)
        change = Change(project=project, reason=Change.Reason.HOLD_OUT, author=author)
        labels.publish(change, [train.pk, test.pk])
    return len(held)


def _splits(project: Project) -> tuple[Split, Split]:
    train, test = (project.splits.get(name=name) for name in (SplitName.TRAIN, SplitName.TEST))
    if test.size:
        raise InputError("This project has a test split already.")
    return train, test


def _grouping(rows: QuerySet[Utterance]) -> str:
    """The field whose values stay together: the call, or in a split without calls the text."""
    for field in ("document", "text"):
        if len(rows.values(field).distinct()[:2]) > 1:
            return field
    raise InputError("The training split is too small to hold out a part of it.")


def _choose(rows: QuerySet[Utterance]) -> list[int]:
    groups: dict[object, list[int]] = {}
    keyed = rows.order_by("position").values_list("pk", _grouping(rows), "text")
    for pk, key, text in keyed.iterator():
        groups.setdefault(key or text, []).append(pk)
    chosen = random.Random(0).sample(list(groups.values()), max(1, round(SHARE * len(groups))))
    return sorted(pk for group in chosen for pk in group)
