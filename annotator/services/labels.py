"""Writing labels. Every write is a numbered change that appends revisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotator.models import Change, Mention, Project, Revision, Split, Status, Utterance
from annotator.services import broker
from mlcore.corpus.spans import Span, Spans, checked_spans
from mlcore.errors import InputError

# PostgreSQL limits the size of an index entry.
_MAX_PHRASE_LENGTH = 200
_held: ContextVar[Project | None] = ContextVar("locked project", default=None)


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else changes this project's labels. It may be nested.

    Read the utterances that you mean to change inside it.
    """
    if _held.get() is project:
        yield
        return
    with transaction.atomic():
        rows = Project.objects.select_for_update(no_key=True).filter(pk=project.pk).order_by()
        project.version, project.entity_types = rows.values_list("version", "entity_types").get()
        token = _held.set(project)
        try:
            yield
        finally:
            _held.reset(token)


def publish(change: Change, split_ids: Iterable[int]) -> None:
    """Give `change` the next number, which makes it part of history. Call it inside `locked`."""
    project = change.project
    change.number = project.version = project.version + 1
    change.save()
    project.save(update_fields=["version"])
    Split.objects.filter(pk__in=split_ids).update(version=change.number)


def relabel(
    project: Project,
    labels: Mapping[Utterance, Iterable[Span]],
    *,
    reason: Change.Reason,
    author: User | None,
) -> Change:
    """Store what a person decided. Labels equal to the original ones count as confirmed."""
    with locked(project):
        imported = history(labels).filter(change__reason=Change.Reason.IMPORT)
        originals = dict(imported.values_list("utterance", "spans"))
        revisions = []
        for utterance, given in labels.items():
            spans = valid_spans(project, utterance, given)
            if reason == Change.Reason.BULK_FIX and utterance.status in _NOT_READ:
                status = Status.BULK_FIXED
            else:
                status = Status.CONFIRMED if spans == originals[utterance.pk] else Status.CORRECTED
            revisions.append(Revision(utterance=utterance, spans=spans, status=status))
        return _append(Change(project=project, reason=reason, author=author), revisions)


_NOT_READ = (Status.UNREVIEWED, Status.BULK_FIXED)


def restore(project: Project, earlier: Iterable[Revision], *, author: User | None) -> Change:
    """Bring back the labels and status of earlier revisions, as a new change."""
    revisions = [Revision(utterance=r.utterance, spans=r.spans, status=r.status) for r in earlier]
    with locked(project):
        return _append(Change(project=project, reason=Change.Reason.UNDO, author=author), revisions)


def history(utterances: Iterable[Utterance | int]) -> QuerySet[Revision]:
    """The revisions of these utterances, oldest first."""
    published = Revision.objects.filter(change__number__isnull=False)
    return published.filter(utterance__in=list(utterances)).order_by("change__number")


def valid_spans(project: Project, utterance: Utterance, spans: Iterable[Span]) -> Spans:
    checked = checked_spans(utterance.text, spans)
    for span in checked:
        if span.label not in project.entity_types:
            known = ", ".join(project.entity_types)
            raise InputError(f"{span.label} is not one of this project's entity types: {known}.")
    return checked


def phrase_key(phrase: str) -> str:
    """What mentions of one phrase have in common, whatever their case and spacing."""
    return " ".join(phrase.casefold().split())[:_MAX_PHRASE_LENGTH]


def _append(change: Change, revisions: Sequence[Revision]) -> Change:
    utterances = [revision.utterance for revision in revisions]
    publish(change, {utterance.split_id for utterance in utterances})
    for revision, utterance in zip(revisions, utterances, strict=True):
        revision.change = utterance.change = change
        utterance.spans, utterance.status = revision.spans, revision.status
        utterance.save(update_fields=["change", "spans", "status"])
    Revision.objects.bulk_create(revisions)
    Mention.objects.filter(utterance__in=utterances).delete()
    Mention.objects.bulk_create(
        Mention(split_id=u.split_id, utterance=u, phrase=phrase_key(u.text[start:end]), label=label)
        for u in utterances
        for start, end, label in u.spans or ()
    )
    broker.wake(broker.REORDER)
    return change
