"""Erasing one call, with its history and the files that hold its words."""

from django.contrib.auth.models import User

from annotator.models import Change, Job, Project, Utterance
from annotator.services import jobs, labels, phrases
from annotator.services.importing import staging
from annotator.services.insights import calls
from annotator.services.keeping import deletion, pruning
from annotator.services.reshaping import ERASE, close_gaps, require_no_readers, reshaping
from mlcore.errors import InputError


def launch(project: Project, name: str, author: User) -> Job:
    with labels.locked(project):
        require_no_readers(project)
        _require_call(project, name)
        options = {"call": name, "author": author.username}
        return jobs.enqueue(project, ERASE, "Erasing a call", options=options)


def has_call(project: Project, name: str) -> bool:
    return project.documents.filter(name=name).exists() or project.calls.filter(name=name).exists()


def erase_call(project: Project, name: str, author: User | None) -> str:
    """From every split and from the call insights. Returns what was done, in words."""
    with reshaping(project):
        _require_call(project, name)
        # The name may itself tell who called.
        asked = [
            job.pk for job in project.jobs.filter(kind=ERASE) if job.options.get("call") == name
        ]
        project.jobs.filter(pk__in=asked).update(options={})
        documents = project.documents.filter(name=name)
        utterances = Utterance.objects.filter(document__in=documents)
        splits = list(project.splits.filter(pk__in=utterances.values("split")))
        if transcript := project.calls.filter(name=name).first():
            calls.delete_call(transcript)
        report = f"Erased the call, and {utterances.count():,} utterances with their history."
        documents.delete()
        phrases.forget(project)
        staging.forget(project)
        for split in splits:
            close_gaps(split)
        if splits:
            change = Change(project=project, reason=Change.Reason.ERASURE, author=author)
            labels.publish(change, [split.pk for split in splits])
        # Even a call in the test split may have been scanned, before it was held out.
        if splits and pruning.prune_scans(project.scans.all()):
            report += " The scans' scores were removed too: scan again, which keeps every verdict."
    deletion.flush_log()
    return report


def _require_call(project: Project, name: str) -> None:
    if not has_call(project, name):
        raise InputError(f"This project has no call named {name!r}.")
