"""A lead's changes to one utterance, outside any queue."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User

from annotator.models import Change, Project, Utterance
from annotator.services import labels
from annotator.services.verdicts import ConflictError
from mlcore.corpus.spans import Span
from mlcore.errors import InputError


def edit(
    project: Project, utterance: Utterance, spans: Iterable[Span], *, seen: int, author: User
) -> None:
    """`seen` is the id of the revision that the author had before them."""
    with _unchanged(project, utterance, seen):
        labels.relabel(project, {utterance: spans}, reason=Change.Reason.EDIT, author=author)


def revert(project: Project, utterance: Utterance, *, to: int, seen: int, author: User) -> None:
    """Bring back the labels of the revision `to`. That is a judgement, so they count as read."""
    with _unchanged(project, utterance, seen):
        earlier = labels.history([utterance]).filter(pk=to).first()
        if earlier is None or earlier.spans is None:
            raise InputError(f"Revision {to} holds no labels of this utterance.")
        labels.relabel(
            project, {utterance: earlier.spans}, reason=Change.Reason.UNDO, author=author
        )


@contextmanager
def _unchanged(project: Project, utterance: Utterance, seen: int) -> Iterator[None]:
    with labels.locked(project):
        utterance.refresh_from_db()
        current = utterance.revisions.get(change=utterance.change_id)
        if current.pk != seen:
            who = current.change.author or "An import"
            raise ConflictError(f"{who} has changed these labels meanwhile. Nothing was stored.")
        yield
