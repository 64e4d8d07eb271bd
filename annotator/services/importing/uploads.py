"""An uploaded file waits in the project's folder until a job has imported it."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from annotator.models import Job, Project
from annotator.services import attempts, jobs
from annotator.services.importing import ImportReport, import_utterances
from mlcore.corpus.formats import Options, read_utterances
from mlcore.errors import InputError
from mlcore.progress import Progress

KIND = "import"
_REPORT_FILE, _REPORT_VERSION = "report.json", 1
_MAX_TITLE = 150


def launch(project: Project, upload: "UploadedFile[bytes]", author: User, **asked: Any) -> Job:
    """`asked` holds `split`, `dry_run`, `ignore_ids` and the fields of `formats.Options`."""
    draft = Job(project=project, kind=KIND)
    # Before the job exists, so that no worker comes early and no write lock waits for the disk.
    FileSystemStorage(_upload_of(draft).parent).save(_upload_of(draft).name, upload)
    title = f"{'Checking' if asked['dry_run'] else 'Importing'} {upload.name}"[:_MAX_TITLE]
    options = asked | {"name": upload.name, "author": author.username}
    try:
        return jobs.enqueue(project, KIND, title, key=draft.key, options=options)
    except BaseException:
        shutil.rmtree(draft.folder.parent)
        raise


def run(job: Job, progress: Progress) -> None:
    """Also ends the job, so that one which was cancelled has imported nothing."""
    path, options = _upload_of(job), dict(job.options)
    if not path.exists():
        raise InputError("The file is no longer here. Upload it again.")
    name, author = options.pop("name"), User.objects.filter(username=options.pop("author")).first()
    asked = {key: options.pop(key) for key in ("split", "dry_run", "ignore_ids")}

    def commit(publish: Callable[[], ImportReport]) -> None:
        attempts.finish(job, lambda: _keep(job, publish()))

    try:
        file = read_utterances(path, Options(**options), name=name)
        import_utterances(
            job.project.slug, file, author=author, progress=progress, commit=commit, **asked
        )
    except InputError:
        path.unlink()
        raise


def of_project(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=KIND)


def report_of(job: Job) -> ImportReport | None:
    path = job.folder / _REPORT_FILE
    if job.state != Job.State.DONE or not path.exists():
        return None
    return ImportReport.from_dict(orjson.loads(path.read_bytes())["report"])


def forget(project: Project) -> None:
    """Files that were never imported, reports and refusals all quote transcripts."""
    ended = of_project(project).exclude(state__in=Job.UNFINISHED)
    for job in ended:
        shutil.rmtree(job.folder.parent, ignore_errors=True)
    ended.delete()


def _keep(job: Job, report: ImportReport) -> None:
    stored = {"version": _REPORT_VERSION, "report": report.as_dict()}
    (job.folder / _REPORT_FILE).write_bytes(orjson.dumps(stored))


def _upload_of(job: Job) -> Path:
    """Beside the attempts' folders. The worker removes it once the job is done."""
    return job.folder.parent / "upload"
