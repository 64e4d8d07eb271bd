"""What was changed into what, span by span."""

from collections.abc import Iterator

from mlcore.corpus.spans import Span, Spans


def changed_spans(before: Spans, after: Spans) -> Iterator[tuple[Span, str | None, str | None]]:
    """Each span that changed, with its type before and after. None is no entity.

    A span that went is paired with the new one that overlaps it most, so the same type twice is
    a moved boundary. A span counts once: two joined into one are a moved boundary and a removal.
    """
    gone = [span for span in before if span not in after]
    new = [span for span in after if span not in before]
    overlaps = [(size, old, span) for old in gone for span in new if (size := _overlap(old, span))]
    for _, old, span in sorted(overlaps, reverse=True):
        if old in gone and span in new:
            gone.remove(old)
            new.remove(span)
            yield span, old.label, span.label
    for span in gone:
        yield span, span.label, None
    for span in new:
        yield span, None, span.label


def _overlap(first: Span, second: Span) -> int:
    return max(0, min(first.end, second.end) - max(first.start, second.start))
