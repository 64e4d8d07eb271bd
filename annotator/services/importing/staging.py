"""Uploaded files wait in the project's folder until a job has imported them."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from annotator.models import Job, Project
from annotator.services import jobs
from mlcore.errors import InputError

UTTERANCES, CALLS = "import", "import.calls"
_REPORT_FILE, _REPORT_VERSION = "report.json", 1
_MAX_TITLE = 150


def enqueue(
    project: Project,
    kind: str,
    title: str,
    uploads: "Sequence[UploadedFile[bytes]]",
    **options: Any,
) -> Job:
    draft = Job(project=project, kind=kind)
    try:
        # Before the job exists, so that no worker comes early and no write lock waits for the disk.
        for number, upload in enumerate(uploads):
            FileSystemStorage(_folder_of(draft)).save(str(number), upload)
        options["names"] = [upload.name for upload in uploads]
        return jobs.enqueue(project, kind, title[:_MAX_TITLE], key=draft.key, options=options)
    except BaseException:
        shutil.rmtree(draft.folder.parent, ignore_errors=True)
        raise


@contextmanager
def files_of(job: Job) -> Iterator[list[tuple[Path, str]]]:
    """Each with the name that it was uploaded under. Files that are refused are removed."""
    folder = _folder_of(job)
    if not folder.exists():
        raise InputError("The file is no longer here. Upload it again.")
    try:
        yield [(folder / str(number), name) for number, name in enumerate(job.options["names"])]
    except InputError:
        shutil.rmtree(folder)
        raise


def imports(project: Project, kinds: Sequence[str] = (UTTERANCES, CALLS)) -> QuerySet[Job]:
    return project.jobs.filter(kind__in=kinds).order_by("pk")


def activity(project: Project, kind: str) -> list[jobs.Summary]:
    """The imports that wait or run."""
    unfinished = imports(project, [kind]).filter(state__in=Job.UNFINISHED)
    return [jobs.summarise([job]) for job in unfinished]


def keep_report(job: Job, report: dict[str, Any]) -> None:
    stored = {"version": _REPORT_VERSION, "report": report}
    (job.folder / _REPORT_FILE).write_bytes(orjson.dumps(stored))


def report_of(job: Job) -> dict[str, Any] | None:
    path = job.folder / _REPORT_FILE
    if job.state != Job.State.DONE or not path.exists():
        return None
    return dict(orjson.loads(path.read_bytes())["report"])


def forget(project: Project, kinds: Sequence[str] = (UTTERANCES, CALLS)) -> None:
    """Files that were never imported, their names, reports and refusals all quote transcripts."""
    ended = imports(project, kinds).exclude(state__in=Job.UNFINISHED)
    for job in ended:
        shutil.rmtree(job.folder.parent, ignore_errors=True)
    ended.delete()


def _folder_of(job: Job) -> Path:
    """Beside the attempts' folders. The worker removes it once the job is done."""
    return job.folder.parent / "upload"
