"""What review changed into what: the original labels of a split against its current ones."""

from collections import Counter
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from annotator.models import Change, Revision, Split, Status
from annotator.services.labels import phrase_key
from mlcore.review.changes import changed_spans


class Correction(NamedTuple):
    phrase: str
    # None is no entity. The same type twice is a moved boundary.
    before: str | None
    after: str | None


def count(split: Split) -> Counter[Correction]:
    imported = Revision.objects.filter(
        utterance=OuterRef("pk"), change__reason=Change.Reason.IMPORT, change__number__isnull=False
    )
    original = Subquery(imported.order_by("-change__number").values("spans")[:1])
    changed = split.settled.exclude(status=Status.CONFIRMED)
    counts: Counter[Correction] = Counter()
    for text, before, after in changed.values_list("text", original, "spans").iterator():
        if before is not None:  # First labels correct nothing.
            for span, old, new in changed_spans(before, after):
                counts[Correction(phrase_key(text[span.start : span.end]), old, new)] += 1
    return counts


def by_type(corrections: Counter[Correction]) -> Counter[tuple[str | None, str | None]]:
    counts: Counter[tuple[str | None, str | None]] = Counter()
    for (_, before, after), times in corrections.items():
        counts[before, after] += times
    return counts
