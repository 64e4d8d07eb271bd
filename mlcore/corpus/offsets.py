"""Offsets that another tool has counted in other units than code points."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, chain

from mlcore.corpus.spans import Span
from mlcore.corpus.tokens import find_bounds

# How much one code point counts. JavaScript counts an emoji twice. `composed` is for a text whose
# accents became code points of their own after it was labelled.
UNITS: dict[str, Callable[[str], int]] = {
    "code-points": lambda letter: 1,
    "utf-16": lambda letter: 1 + (letter > "\uffff"),
    "composed": lambda letter: not unicodedata.combining(letter),
    "bytes": lambda letter: len(letter.encode()),
}


def recount(text: str, span: Span, unit: str) -> Span:
    """The span in code points. One that does not fit the text in this unit stays outside it."""
    places = _places(text, unit)
    start, end = (
        bisect_right(places, at) - 1 if at <= places[-1] else max(at, len(places))
        for at in span[:2]
    )
    return Span(start, end, span.label)


def count_in(text: str, span: Span, unit: str) -> Span:
    """The reverse of `recount`."""
    places = _places(text, unit)
    return Span(places[span.start], places[span.end], span.label)


@lru_cache(maxsize=len(UNITS))
def _places(text: str, unit: str) -> list[int]:
    return list(accumulate(map(UNITS[unit], text), initial=0))


def likelier_unit(text: str, spans: Sequence[Span]) -> str:
    """A unit in which every span covers whole words, if as code points some do not."""
    units = [] if text.isascii() else ["utf-16", "composed"]
    units = [unit for unit in units if _places(text, unit)[-1] != len(text)]
    if not units:
        return ""
    edges = set(chain.from_iterable(find_bounds(text)))
    if all(span.start in edges and span.end in edges for span in spans):
        return ""
    for unit in units:
        recounted = (recount(text, span, unit) for span in spans)
        if all(_covers_words(text, span, edges) for span in recounted):
            return unit
    return ""


def _covers_words(text: str, span: Span, edges: set[int]) -> bool:
    phrase = text[span.start : span.end]
    return {span.start, span.end} <= edges and phrase[:1].isalnum() and phrase == phrase.strip()
