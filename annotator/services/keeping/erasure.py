"""Erasing one call, with its history and the files that hold its words."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Change, Document, Job, Project, SplitName, Utterance
from annotator.services import jobs, labels, phrases
from annotator.services.importing import staging
from annotator.services.insights import calls
from annotator.services.keeping import deletion, pruning
from annotator.services.reshaping import ERASE, close_gaps, require_no_readers, reshaping
from mlcore.corpus.formats.names import is_numbered_document
from mlcore.errors import InputError


def launch(project: Project, name: str, author: User) -> Job:
    with labels.locked(project):
        require_no_readers(project)
        _require_call(project, name)
        options = {"call": name, "author": author.username}
        return jobs.enqueue(project, ERASE, "Erasing a call", options=options)


def has_call(project: Project, name: str) -> bool:
    return _documents(project, name).exists() or project.calls.filter(name=name).exists()


def erase_call(project: Project, name: str, author: User | None) -> str:
    """From every split and from the call insights. Returns what was done, in words."""
    with reshaping(project):
        _require_call(project, name)
        # The name may itself tell who called.
        asked = [
            job.pk for job in project.jobs.filter(kind=ERASE) if job.options.get("call") == name
        ]
        project.jobs.filter(pk__in=asked).update(options={})
        documents = _documents(project, name)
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
    if is_numbered_document(name) and _documents(project, name).count() > 1:
        places = Utterance.objects.filter(document__in=_documents(project, name))
        splits = sorted(places.values_list("split__name", flat=True).distinct())
        choices = " or ".join(f"{split}/{name}" for split in splits)
        raise InputError(f"Each split has numbered a different call {name}. Name one: {choices}.")


def _documents(project: Project, name: str) -> QuerySet[Document]:
    """A file without names has its calls numbered, in each split anew. `test/doc-3` names one."""
    split, _, number = name.partition("/")
    if split in SplitName.values and is_numbered_document(number):
        rows = Utterance.objects.filter(document=OuterRef("pk"), split__name=split)
        return project.documents.filter(Q(Exists(rows), name=number) | Q(name=name))
    return project.documents.filter(name=name)
