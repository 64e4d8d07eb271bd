"""Deleting a project: it is hidden at once, and its rows and files follow."""

import shutil
from array import array

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.models import QuerySet
from more_itertools import chunked

from annotator.models import Job, Project
from annotator.services import importing
from annotator.services.keeping.tables import project_tables, rows_of
from annotator.services.rows import BATCH
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

# Starts the name of the folder that a restore unpacks into. No slug has a dot.
UNPACKED = ".unpacked-"


@transaction.atomic
def hide(project: Project, confirmation: str) -> None:
    """`confirmation` must be its slug. A worker then purges the project, if nobody else does."""
    if confirmation != project.slug:
        raise InputError(f"To delete the project, confirm it with its short name, {project.slug}.")
    Project.objects.filter(pk=project.pk).update(is_hidden=True)
    project.jobs.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)


def hidden() -> QuerySet[Project]:
    return Project.with_hidden.filter(is_hidden=True)


def purge(progress: Progress = silent) -> None:
    """Remove the hidden projects. That also undoes a restore that was cut short."""
    # A restore that is under way holds this lock until its projects are visible.
    with importing.exclusive():
        for folder in settings.ARTEFACTS.glob(f"{UNPACKED}*"):
            shutil.rmtree(folder)
        for project in hidden():
            shutil.rmtree(project.folder, ignore_errors=True)
            _delete_rows(project, progress)
    flush_log()


def flush_log() -> None:
    """SQLite's write-ahead log still holds the pages from before a deletion."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _delete_rows(project: Project, progress: Progress) -> None:
    """Each row before those that it points at, so there is no cascade to look for.

    The transactions are short, so that other projects' review goes on.
    """
    tables = {table: rows_of(table, project.pk, DEFAULT_DB_ALIAS) for table in project_tables()}
    total, done = sum(rows.count() for rows in tables.values()), 0
    for table, rows in reversed(tables.items()):
        ids = array("q", rows.order_by("-pk").values_list("pk", flat=True).iterator())
        for batch in chunked(ids, BATCH):
            listed = ",".join(map(str, batch))
            with connection.cursor() as cursor:
                cursor.execute(f"DELETE FROM {table._meta.db_table} WHERE id IN ({listed})")
                done += cursor.rowcount
            progress(done / total, "Deleting the rows")
