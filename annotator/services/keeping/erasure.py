"""Erasing one call, with its history and the files that hold its words."""

from django.contrib.auth.models import User

from annotator.models import Change, Project, Utterance
from annotator.services import labels
from annotator.services.insights import calls
from annotator.services.keeping import deletion, pruning
from annotator.services.reshaping import place, reshaping
from mlcore.errors import InputError


def erase_call(project: Project, name: str, author: User | None) -> str:
    """From every split and from the call insights. Returns what was done, in words."""
    with reshaping(project):
        documents = project.documents.filter(name=name)
        utterances = Utterance.objects.filter(document__in=documents)
        splits = list(project.splits.filter(pk__in=utterances.values("split")))
        transcript = project.calls.filter(name=name).first()
        if not (splits or transcript):
            raise InputError(f"This project has no call named {name!r}.")
        if transcript:
            calls.delete_call(transcript)
        report = f"Erased the call, and {utterances.count():,} utterances with their history."
        documents.delete()
        for split in splits:
            place(split, sorted(split.utterances.values_list("position", flat=True)), split)
        if splits:
            change = Change(project=project, reason=Change.Reason.ERASURE, author=author)
            labels.publish(change, [split.pk for split in splits])
        # Even a call in the test split may have been scanned, before it was held out.
        if splits and pruning.prune_scans(project.scans.all()):
            report += " The scans' scores were removed too: scan again, which keeps every verdict."
    deletion.flush_log()
    return report
