"""Taking utterances out of a split, which moves the others up."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection
from django.db.models import Q

from annotator.models import Job, Project, Split, Utterance
from annotator.services import importing, labels
from mlcore.errors import InputError


@contextmanager
def reshaping(project: Project) -> Iterator[None]:
    """A transaction during which no import or job reads the project's utterances by position."""
    with importing.exclusive(), labels.locked(project):
        if project.jobs.filter(state__in=Job.UNFINISHED).exists():
            raise InputError("Jobs are reading this project. Wait for them, or cancel them.")
        yield
        # What these stopped runs have computed belongs to the splits as they were.
        stopped = project.jobs.filter(Q(scan__artefact="") | Q(model__artefact=""))
        folders = [job.folder.parent for job in stopped]
        project.scans.filter(artefact="").delete()
        project.trained_models.filter(artefact="").delete()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def place(split: Split, ids: Sequence[int]) -> None:
    """Make these utterances the split. In order, so that each moves to a position that is free."""
    present = dict(split.utterances.values_list("pk", "position"))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Utterance._meta.db_table} SET split_id = %s, position = %s WHERE id = %s",
            [(split.pk, place, pk) for place, pk in enumerate(ids) if present.get(pk) != place],
        )
    split.size = len(ids)
    split.save(update_fields=["size"])
