"""Taking utterances out of a split, which moves the others up."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import F, Max, Q
from django.db.models.functions import Greatest

from annotator.models import Change, Job, Project, Split, SplitName, Utterance
from annotator.services import importing, labels
from mlcore.errors import InputError

HOLD_OUT, ERASE = Job.RESHAPING
_RENUMBER = f"""
    UPDATE {Utterance._meta.db_table} AS utterance SET position = place + %s
    FROM (
        SELECT id, position AS old, row_number() OVER (ORDER BY position) - 1 AS place
        FROM {Utterance._meta.db_table} WHERE split_id = %s
    ) AS counted
    WHERE utterance.id = counted.id AND old != place
"""


def is_pending(project: Project) -> bool:
    """Jobs that pages start by themselves must wait for it, or they would make it fail."""
    return project.jobs.filter(kind__in=Job.RESHAPING, state__in=Job.UNFINISHED).exists()


def held_out_at(project: Project) -> int:
    """What was learned from a snapshot before this change has seen the test split."""
    hold_outs = project.changes.filter(reason=Change.Reason.HOLD_OUT)
    return int(hold_outs.aggregate(newest=Max("number", default=0))["newest"])


def require_no_readers(project: Project) -> None:
    """Reshaping jobs are no obstacle to each other, since they take turns."""
    if project.jobs.filter(state__in=Job.UNFINISHED).exclude(kind__in=Job.RESHAPING).exists():
        raise InputError("Jobs are reading this project. Wait for them, or cancel them.")


@contextmanager
def reshaping(project: Project) -> Iterator[None]:
    """A transaction during which no import or job reads the project's utterances by position."""
    with importing.exclusive(), labels.locked(project):
        require_no_readers(project)
        train = project.splits.get(name=SplitName.TRAIN)
        reviewed = train.count_reviewed()
        yield
        # Or the current round would have to make up for the reviewed utterances that left.
        gone = reviewed - train.count_reviewed()
        project.rounds.update(reviewed=Greatest(F("reviewed") - gone, 0))
        # What these stopped runs have computed belongs to the splits as they were.
        stopped = project.jobs.filter(Q(scan__artefact="") | Q(model__artefact=""))
        folders = [job.folder.parent for job in stopped]
        project.scans.filter(artefact="").delete()
        project.trained_models.filter(artefact="").delete()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def close_gaps(split: Split) -> None:
    """Number the split's utterances from 0 again, in the order that they have."""
    rows = Utterance.objects.filter(split=split)
    # Positions are unique. SQLite updates in the order of ids, which is also that of positions,
    # so each place is free in time. PostgreSQL keeps no order, and the rows must step aside first.
    aside = 0 if connection.vendor == "sqlite" else 1 << 30
    with connection.cursor() as cursor:
        cursor.execute(_RENUMBER, [aside, split.pk])
    if aside:
        rows.filter(position__gte=aside).update(position=F("position") - aside)
    split.size = rows.count()
    split.save(update_fields=["size"])
