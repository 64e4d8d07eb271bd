"""Taking utterances out of a split, which moves the others up."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import F, Q

from annotator.models import Job, Project, Split, Utterance
from annotator.services import importing, labels
from mlcore.errors import InputError

HOLD_OUT, ERASE = "hold-out", "erase"
_RENUMBER = f"""
    UPDATE {Utterance._meta.db_table} AS utterance SET position = place + %s
    FROM (
        SELECT id, position AS old, row_number() OVER (ORDER BY position) - 1 AS place
        FROM {Utterance._meta.db_table} WHERE split_id = %s
    ) AS counted
    WHERE utterance.id = counted.id AND old != place
"""


def require_no_readers(project: Project) -> None:
    """Reshaping jobs are no obstacle to each other, since they take turns."""
    if project.jobs.filter(state__in=Job.UNFINISHED).exclude(kind__in=(HOLD_OUT, ERASE)).exists():
        raise InputError("Jobs are reading this project. Wait for them, or cancel them.")


@contextmanager
def reshaping(project: Project) -> Iterator[None]:
    """A transaction during which no import or job reads the project's utterances by position."""
    with importing.exclusive(), labels.locked(project):
        require_no_readers(project)
        yield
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
