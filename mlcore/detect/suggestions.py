"""From scores per word to a well-formed suggestion, and the name of what it changes."""

from typing import Literal

import numpy as np

from mlcore.corpus.spans import Span, Spans
from mlcore.detect.scores import Floats
from mlcore.detect.words import Ints
from mlcore.ner.decoding import best_tags, type_of

Kind = Literal["missed", "spurious", "wrong type", "wrong boundary"]

# A suggestion must change the suspect word, and should give it one of the wanted tags.
_UNCHANGED, _UNWANTED = 1e4, 1e3
# Errors come together: given that one word is wrong, the others are less sure.
_DOUBT = 0.5


def suggest(logits: Floats, given: Ints, places: Ints, suspect: int, wanted: Floats) -> Ints:
    """The best tags that differ at `suspect`. A row per candidate, at `places` among the words."""
    logits, rows = logits.copy(), np.arange(len(given))
    # A span that grows to the left keeps its words, so their turning from `B-` to `I-` is free.
    grows = (given % 2 == 1) & (np.diff(type_of(given), prepend=0) != 0) & (rows != suspect)
    logits[grows, given[grows] + 1] = logits[grows, given[grows]]
    logits[rows, given] -= _DOUBT
    logits[suspect] -= _UNWANTED * (1 - wanted)
    logits[suspect, given[suspect]] -= _UNCHANGED
    follows = np.diff(places, prepend=-2) == 1
    return np.array(best_tags(logits, follows.tolist()), dtype=np.int32)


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
