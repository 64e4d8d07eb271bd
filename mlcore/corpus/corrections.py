"""What changed between two labellings of a text, and where else the same change applies."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tokens import Bounds
from mlcore.corpus.utterance import Utterance


class Correction(NamedTuple):
    """A phrase with its spans before and after, counted from the start of the phrase."""

    phrase: str
    old: Spans
    new: Spans


def differences(old: Iterable[Span], new: Iterable[Span]) -> Bounds:
    """The stretches of text that are labelled differently. Overlapping spans make one stretch."""
    stretches: Bounds = []
    for start, end, _ in sorted(set(old) ^ set(new)):
        if stretches and start < stretches[-1][1]:
            stretches[-1] = (stretches[-1][0], max(end, stretches[-1][1]))
        else:
            stretches.append((start, end))
    return stretches


def corrections(text: str, old: Spans, new: Spans) -> list[Correction]:
    found = (
        Correction(text[start:end], _within(old, start, end), _within(new, start, end))
        for start, end in differences(old, new)
    )
    return list(dict.fromkeys(found))


def find_places(
    utterance: Utterance, candidates: Sequence[Correction]
) -> list[tuple[int, Correction]]:
    """Where a correction's phrase stands as whole tokens, with the old labels. None overlap."""
    edges = {edge for token in utterance.bounds() for edge in token}
    places: list[tuple[int, Correction]] = []
    for correction in candidates:
        # Where there was no label, case is all that tells "Will" from "will".
        flags = re.IGNORECASE if correction.old else re.NOFLAG
        for match in re.finditer(re.escape(correction.phrase), utterance.text, flags):
            start, end = match.span()
            if (
                {start, end} <= edges
                and _within(utterance.spans or (), start, end) == correction.old
                and not any(at < end and start < at + len(c.phrase) for at, c in places)
            ):
                places.append((start, correction))
    return sorted(places)


def apply_correction(spans: Spans, correction: Correction, start: int) -> Spans:
    kept = set(spans).difference(_shifted(correction.old, start))
    return tuple(sorted(kept.union(_shifted(correction.new, start))))


def _within(spans: Iterable[Span], start: int, end: int) -> Spans:
    return _shifted((span for span in spans if span.start < end and start < span.end), -start)


def _shifted(spans: Iterable[Span], by: int) -> Spans:
    return tuple(Span(start + by, end + by, label) for start, end, label in spans)
