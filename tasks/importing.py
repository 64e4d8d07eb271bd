"""The jobs that import uploaded files. Each ends itself, so a cancelled one imports nothing."""

from collections.abc import Callable

from django.contrib.auth.models import User

from annotator.models import Job
from annotator.services import attempts
from annotator.services.importing import ImportReport, import_utterances, staging
from annotator.services.insights.calls import contents_of, import_calls
from mlcore.corpus.formats import Options, read_utterances
from mlcore.insights.formats import read_named_files
from mlcore.progress import Progress
from tasks.kinds import Store, store_nothing


def utterances(job: Job, progress: Progress) -> Store:
    options = {key: value for key, value in job.options.items() if key != "names"}
    author = User.objects.filter(username=options.pop("author")).first()
    asked = {key: options.pop(key) for key in ("split", "dry_run", "ignore_ids")}

    def commit(publish: Callable[[], ImportReport]) -> None:
        attempts.finish(job, lambda: staging.keep_report(job, publish().as_dict()))

    with staging.files_of(job) as [(path, name)]:
        file = read_utterances(path, Options(**options), name=name)
        import_utterances(
            job.project.slug, file, author=author, progress=progress, commit=commit, **asked
        )
    return store_nothing


def calls(job: Job, progress: Progress) -> Store:
    def store() -> None:
        added = import_calls(job.project, contents)
        known = len(reading.calls) - added
        report = {"added": added, "already_there": known, "warning": reading.warning}
        staging.keep_report(job, report)

    with staging.files_of(job) as files:
        reading = read_named_files(files, job.options["encoding"], progress, scratch=job.folder)
        contents = contents_of(reading.calls)
        attempts.finish(job, store)
    return store_nothing
