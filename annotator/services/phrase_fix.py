"""A lead's change to one phrase in many utterances at once, from the results of a search."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User

from annotator.models import Change, Project, Utterance
from annotator.services import labels, leases, verdicts
from mlcore.corpus.corrections import Correction, find_places
from mlcore.corpus.spans import Span
from mlcore.corpus.tokens import Bounds
from mlcore.errors import InputError


@dataclass(frozen=True)
class Target:
    """The places that these filters of `search.utterances` ask for."""

    entity: str
    type: str
    unmarked: bool

    def places(self, utterance: Utterance) -> Bounds:
        if utterance.spans is None:
            return []
        if self.unmarked:
            found = find_places(utterance.central(), [Correction(self.entity, (), ())])
            return [(start, start + len(self.entity)) for start, _ in found]
        key = labels.phrase_key(self.entity)
        return [
            (start, end)
            for start, end, label in utterance.spans
            if self.type in ("", label) and labels.phrase_key(utterance.text[start:end]) == key
        ]


def apply(
    project: Project, target: Target, label: str, *, seen: Mapping[int, int], author: User
) -> Change:
    """Give the places `label`, or none if it is empty, as one change.

    `seen` maps an utterance's id to that of its newest change as the author saw it. An utterance
    that has changed since, or that waits for an audit, is left alone.
    """
    with labels.locked(project):
        rows = Utterance.objects.filter(~leases.awaits_audit("pk"), split__project=project)
        mended = {}
        for row in rows.filter(pk__in=seen):
            places, old = target.places(row), set(row.spans or ())
            new = {span for span in old if span[:2] not in places}
            new |= {Span(*place, label) for place in places if label}
            if new != old and row.change_id == seen[row.pk]:
                mended[row] = new
        if not mended:
            raise InputError(
                "Nothing was changed: what you ticked has that label already, has changed "
                "meanwhile, or waits for an audit."
            )
        return labels.relabel(project, mended, reason=Change.Reason.BULK_FIX, author=author)


def undo(change: Change, author: User) -> int:
    """Restore the utterances that nobody has worked on since, and return how many they are."""
    with labels.locked(change.project):
        earlier = verdicts.revisions_before(change)
        if earlier:
            labels.restore(change.project, earlier, author=author)
    return len(earlier)
