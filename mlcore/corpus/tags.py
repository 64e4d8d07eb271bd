"""The one way from spans to IOB2 tags, and back."""

from collections.abc import Iterable, Sequence

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tokens import Bounds

OUTSIDE = "O"


def tag_set(types: Iterable[str]) -> list[str]:
    """`O`, then `B-` and `I-` of each type. A tag's place in this list is its id."""
    return [OUTSIDE, *(f"{prefix}-{name}" for name in sorted(set(types)) for prefix in "BI")]


def spans_to_tags(bounds: Bounds, spans: Sequence[Span]) -> list[str]:
    """A token that a span covers only in part gets that span's tag."""
    tags = [OUTSIDE] * len(bounds)
    index = 0
    for span in spans:
        prefix = "B-"
        while index < len(bounds) and bounds[index][0] < span.end:
            if bounds[index][1] > span.start:
                tags[index] = prefix + span.label
                prefix = "I-"
            index += 1
    return tags


def tags_to_spans(bounds: Bounds, tags: Sequence[str]) -> Spans:
    """An `I-` tag that continues nothing starts a span."""
    spans: list[Span] = []
    open_label = None
    for (start, end), tag in zip(bounds, tags, strict=True):
        if tag == OUTSIDE:
            open_label = None
        elif tag[0] == "I" and tag[2:] == open_label:
            spans[-1] = Span(spans[-1].start, end, tag[2:])
        else:
            open_label = tag[2:]
            spans.append(Span(start, end, open_label))
    return tuple(spans)
