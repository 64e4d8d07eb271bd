"""Writing labels. Every write is a numbered change that appends revisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotator.models import Change, Mention, Project, Revision, Split, Status, Utterance
from annotator.prepared import Prepared, save_fields
from annotator.services import broker
from mlcore.corpus.spans import Span, Spans, checked_spans
from mlcore.errors import InputError

READ_BY_A_PERSON = (Status.CONFIRMED, Status.CORRECTED)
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
        stored = _lock.first(project.pk)
        if stored is None:
            raise InputError("This project has been deleted.")
        project.version, project.entity_types = stored.version, stored.entity_types
        token = _held.set(project)
        try:
            yield
        finally:
            _held.reset(token)


@Prepared
def _lock(project: int) -> QuerySet[Project]:
    rows = Project.objects.select_for_update(no_key=True).filter(pk=project)
    return rows.only("version", "entity_types")


def publish(change: Change, split_ids: Iterable[int]) -> None:
    """Give `change` the next number, which makes it part of history. Call it inside `locked`."""
    project = change.project
    change.number = project.version = project.version + 1
    change.save()
    save_fields([project], "version")
    save_fields([Split(pk=pk, version=change.number) for pk in split_ids], "version")


def relabel(
    project: Project,
    labels: Mapping[Utterance, Iterable[Span]],
    *,
    reason: Change.Reason,
    author: User | None,
) -> Change:
    """Store what a person decided. Labels equal to the original ones count as confirmed."""
    with locked(project):
        originals = {r.utterance_id: r.spans for r in _imported.all(*(u.pk for u in labels))}
        revisions = []
        for utterance, given in labels.items():
            spans = valid_spans(project, utterance, given)
            if reason == Change.Reason.BULK_FIX and utterance.status not in READ_BY_A_PERSON:
                status = Status.BULK_FIXED
            else:
                status = Status.CONFIRMED if spans == originals[utterance.pk] else Status.CORRECTED
            revisions.append(Revision(utterance=utterance, spans=spans, status=status))
        return _append(Change(project=project, reason=reason, author=author), revisions)


@Prepared
def _imported(*utterances: int) -> QuerySet[Revision]:
    return history(utterances).filter(change__reason=Change.Reason.IMPORT)


def restore(project: Project, earlier: Iterable[Revision], *, author: User | None) -> Change:
    """Bring back the labels and status of earlier revisions, as a new change."""
    revisions = [Revision(utterance=r.utterance, spans=r.spans, status=r.status) for r in earlier]
    with locked(project):
        return _append(Change(project=project, reason=Change.Reason.UNDO, author=author), revisions)


def history(utterances: Iterable[Utterance | int]) -> QuerySet[Revision]:
    """The revisions of these utterances, oldest first."""
    ids = [u.pk if isinstance(u, Utterance) else u for u in utterances]
    published = Revision.objects.filter(utterance__pk__in=ids, change__number__isnull=False)
    return published.order_by("change__number")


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
    publish(change, {revision.utterance.split_id for revision in revisions})
    relabelled = [r.utterance for r in revisions if r.spans != r.utterance.spans]
    for revision in revisions:
        utterance = revision.utterance
        revision.change = utterance.change = change
        utterance.spans, utterance.status = revision.spans, revision.status
    save_fields([revision.utterance for revision in revisions], "change", "spans", "status")
    Revision.objects.bulk_create(revisions)
    if relabelled:
        _index_mentions(relabelled)
    broker.wake(broker.REORDER)
    return change


def _index_mentions(utterances: Sequence[Utterance]) -> None:
    Mention.objects.filter(utterance__in=utterances).delete()
    Mention.objects.bulk_create(
        Mention(split_id=u.split_id, utterance=u, phrase=phrase_key(u.text[start:end]), label=label)
        for u in utterances
        for start, end, label in u.spans or ()
    )
