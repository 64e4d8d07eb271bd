"""Backups: a ZIP of a SQLite store and the projects' files.

Whatever the installation's database, the store inside has its own migration history, so a later
Tagmend brings it up to date as it would any other.
"""

import json
import shutil
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, transaction
from numpy.typing import NDArray

from annotator.models import Evaluation, Job, Project, Utterance
from annotator.services import importing
from annotator.services.keeping import deletion, pruning
from annotator.services.keeping.copying import Copier, Ids
from annotator.services.keeping.databases import frozen_view, sqlite_store
from annotator.services.scan_order import UTTERANCE_IDS
from mlcore.errors import InputError
from mlcore.ner.outcomes import Outcomes
from mlcore.progress import Progress, portion, silent

_FORMAT = 1
_MANIFEST, _STORE = "tagmend-backup.json", "store.sqlite3"


def back_up(file: Path, slugs: Sequence[str] = (), progress: Progress = silent) -> list[str]:
    """Write these projects, or everything, as it stood at one moment. Returns their slugs."""
    if file.exists():
        raise InputError(f"{file} exists already. Name a new file.")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}.")
    # Beside the target, so that it appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        draft = Path(scratch, "backup.zip")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            with sqlite_store(Path(scratch, _STORE)) as target, frozen_view() as source:
                projects = _chosen(list(Project.objects.using(source)), slugs)
                copier = Copier(source, target, keep_ids=True)
                with transaction.atomic(using=target):
                    for project, share in _copy_in_turn(copier, projects, slugs, progress):
                        copier.copy_project(project.pk, share)
                        share(0, "Adding the files")
                        _add_files(archive, project)
            progress(0, "Compressing")
            archive.write(Path(scratch, _STORE), _STORE, zipfile.ZIP_DEFLATED, compresslevel=1)
            archive.writestr(_MANIFEST, json.dumps({"format": _FORMAT}))
        draft.rename(file)
    return [project.slug for project in projects]


def restore(file: Path, slugs: Sequence[str] = (), progress: Progress = silent) -> list[str]:
    """Add these projects of the backup, or all. Each appears whole or not at all."""
    deletion.purge()
    with (
        importing.exclusive(),
        tempfile.TemporaryDirectory(prefix=deletion.UNPACKED, dir=settings.ARTEFACTS) as scratch,
    ):
        progress(0, "Unpacking")
        _unpack(file, Path(scratch))
        with sqlite_store(Path(scratch, _STORE)) as source:
            projects = _chosen(list(Project.with_hidden.using(source)), slugs)
            if taken := Project.with_hidden.filter(slug__in=[one.slug for one in projects]):
                raise InputError(
                    f"There is a project {taken[0].slug} already. Delete it first, "
                    "or choose others with --project."
                )
            copier = Copier(source, DEFAULT_DB_ALIAS)
            for project, share in _copy_in_turn(copier, projects, slugs, progress):
                _restore_project(copier, project, Path(scratch, project.folder.name), share)
    return [project.slug for project in projects]


def _chosen(projects: list[Project], slugs: Sequence[str]) -> list[Project]:
    known = [project.slug for project in projects]
    if unknown := sorted(set(slugs) - set(known)):
        raise InputError(f"There is no project {unknown[0]!r}. Projects: {', '.join(known)}.")
    return [project for project in projects if not slugs or project.slug in slugs]


def _copy_in_turn(
    copier: Copier, projects: Sequence[Project], slugs: Sequence[str], progress: Progress
) -> Iterator[tuple[Project, Progress]]:
    if not slugs:
        copier.copy_all_users()
    for done, project in enumerate(projects):
        yield project, portion(progress, done / len(projects), (done + 1) / len(projects))


def _add_files(archive: zipfile.ZipFile, project: Project) -> None:
    """Only those of finished jobs, which no longer change."""
    for job in project.jobs.filter(state=Job.State.DONE):
        for path in job.folder.rglob("*"):
            archive.write(path, path.relative_to(settings.ARTEFACTS))


def _unpack(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            if json.loads(archive.read(_MANIFEST))["format"] > _FORMAT:
                raise InputError("A newer Tagmend wrote this backup. Upgrade Tagmend to read it.")
            if (
                sum(member.file_size for member in archive.infolist())
                > shutil.disk_usage(folder).free
            ):
                raise InputError(f"{settings.ARTEFACTS} has no room for what {file} holds.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise InputError(f"{file} is not a Tagmend backup, or it is damaged.") from error


def _restore_project(copier: Copier, stored: Project, files: Path, progress: Progress) -> None:
    # Workers must leave these alone while the rest is copied. A retry starts them again.
    stored.jobs.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)
    # A folder of its own, since the original's may still be there.
    stored.key = uuid.uuid4()
    stored.save(update_fields=["key"])
    ids = copier.copy_project(stored.pk, progress)
    project = Project.with_hidden.get(pk=stored.pk + ids[Project].shift)
    if files.exists():
        files.rename(project.folder)
    _renumber_files(project, ids[Utterance])
    project.is_hidden = False
    project.save(update_fields=["is_hidden"])


def _renumber_files(project: Project, moved: Ids) -> None:
    """Scans and evaluations name utterances by id. An erased one gets an id that none has."""

    def renumbered(ids: NDArray[np.int64]) -> NDArray[np.int64]:
        is_reserved = (ids >= moved.old.start) & (ids < moved.old.stop)
        return np.where(is_reserved, ids + moved.shift, -abs(ids))

    for scan in project.scans.exclude(artefact="").filter(is_pruned=False):
        if (file := scan.folder / UTTERANCE_IDS).exists():
            np.save(file, renumbered(np.load(file)))
        else:  # It was pruned while the backup was being made.
            pruning.prune_scans(project.scans.filter(pk=scan.pk))
    for evaluation in Evaluation.objects.filter(model__project=project):
        outcomes = Outcomes.load(evaluation.folder)
        replace(outcomes, ids=renumbered(outcomes.ids)).save(evaluation.folder)
