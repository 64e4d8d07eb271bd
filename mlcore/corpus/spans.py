"""Spans: labelled ranges of Unicode code points, end exclusive, sorted and without overlaps."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from mlcore.errors import InputError


class Span(NamedTuple):
    start: int
    end: int
    label: str


Spans = tuple[Span, ...]


def checked_spans(text: str, spans: Iterable[Span]) -> Spans:
    """The spans in order and without spaces at their edges, or the reason why they are invalid."""
    checked = sorted(_trimmed(text, span) for span in spans)
    for first, second in pairwise(checked):
        if second.start < first.end:
            raise InputError(
                f"the spans {first.start}-{first.end} and {second.start}-{second.end} overlap"
            )
    return tuple(checked)


def _trimmed(text: str, span: Span) -> Span:
    start, end, label = span
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the span {start}-{end} is not a range within the text's {len(text)} characters"
        )
    if not label.strip():
        raise InputError(f"the span {start}-{end} has no label")
    phrase = text[start:end]
    if phrase.isspace():
        raise InputError(f"the span {start}-{end} holds only spaces")
    return Span(end - len(phrase.lstrip()), start + len(phrase.rstrip()), label)


def spans_to_dicts(spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [{"start": start, "end": end, "label": label} for start, end, label in spans]


def describe_spans(text: str, spans: Sequence[Span]) -> str:
    return ", ".join(f"{text[start:end]} ({label} {start}-{end})" for start, end, label in spans)


def carry_spans(text: str, spans: Sequence[Span], other: str) -> Spans:
    """The same spans in another text, which differs from this one in its spaces at most."""
    if text == other:
        return tuple(spans)
    letters = (
        [index for index, letter in enumerate(one) if not letter.isspace()] for one in (text, other)
    )
    places = dict(zip(*letters, strict=True))
    return tuple(Span(places[start], places[end - 1] + 1, label) for start, end, label in spans)
