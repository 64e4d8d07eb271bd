"""From scores per word to well-formed spans, and the name of what changed."""

from typing import Literal

import numpy as np

from mlcore.corpus.spans import Span, Spans
from mlcore.detect.scores import Floats
from mlcore.detect.words import Ints, type_of

Kind = Literal["missed", "spurious", "wrong type", "wrong boundary"]

_ILL_FORMED = -1e6
# Two spans of one type side by side are more often one span.
_TOUCHING = -2.0


def best_tags(logits: Floats, follows: list[bool]) -> list[int]:
    """Viterbi over well-formed IOB2. `logits` has a row per word.

    `follows` says whether a word comes right after the one in the row before. Only then can it
    continue a span, since the words left out are all `O`.
    """
    tags: Ints = np.arange(logits.shape[1], dtype=np.int32)
    free = (tags % 2 == 1) | (tags == 0)
    apart = np.where(free, 0, _ILL_FORMED) * np.ones((len(tags), 1))
    joined = np.where(type_of(tags)[:, None] == type_of(tags), _TOUCHING * (tags % 2), apart)
    totals, trail = np.zeros(len(tags)), []
    for row, adjacent in zip(logits, follows, strict=True):
        paths = totals[:, None] + (joined if adjacent else apart)
        trail.append(paths.argmax(axis=0))
        totals = paths.max(axis=0) + row
    best = [int(totals.argmax())]
    for previous in trail[:0:-1]:
        best.append(int(previous[best[-1]]))
    return best[::-1]


def name_change(given: Spans, suggested: Spans, start: int, end: int) -> tuple[Span, Kind]:
    """The suspect span and the kind of error, for a changed word from `start` to `end`."""
    old, new = overlapping(given, start, end), overlapping(suggested, start, end)
    if not old:
        touched = overlapping(given, new[0].start, new[0].end)
        return new[0], "wrong boundary" if touched else "missed"
    suspect = old[0]
    replacements = overlapping(suggested, suspect.start, suspect.end)
    if not replacements:
        return suspect, "spurious"
    return suspect, "wrong type" if replacements[0][:2] == suspect[:2] else "wrong boundary"


def overlapping(spans: Spans, start: int, end: int) -> list[Span]:
    return [span for span in spans if span.start < end and start < span.end]
