"""Deleting a project, with all its rows and files."""

import shutil

from django.db import DEFAULT_DB_ALIAS, connection

from annotator.models import Job, Project
from annotator.services import importing
from annotator.services.keeping.tables import BATCH, project_tables, rows_of
from mlcore.errors import InputError


def delete_project(project: Project, confirmation: str) -> None:
    """`confirmation` must be its slug. The project is gone at once, and its rows follow."""
    if confirmation != project.slug:
        raise InputError(f"To delete the project, confirm it with its short name, {project.slug}.")
    with importing.exclusive():
        project.jobs.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)
        Project.objects.filter(pk=project.pk).update(is_hidden=True)
        purge_hidden()


def purge_hidden() -> None:
    """Also finishes a deletion, or undoes a restore, that was cut short.

    Call it inside `importing.exclusive`.
    """
    for project in Project.with_hidden.filter(is_hidden=True):
        # Newest rows first and in short transactions, so that other projects' review goes on.
        for table in reversed(project_tables()):
            ids = rows_of(table, project.pk, DEFAULT_DB_ALIAS).values_list("pk", flat=True)
            remaining = sorted(ids)
            while remaining:
                table._base_manager.filter(pk__in=remaining[-BATCH:]).only("pk").delete()
                del remaining[-BATCH:]
        shutil.rmtree(project.folder, ignore_errors=True)
    flush_log()


def flush_log() -> None:
    """SQLite's write-ahead log still holds the pages from before a deletion."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
