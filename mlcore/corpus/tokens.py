"""Token boundaries: those that a file gave, or our own for running text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from mlcore.corpus.spans import Span

Bounds = list[tuple[int, int]]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = rf"[\w--[{_UNSPACED}]]+"
# A word, a clitic such as 's, or one character as a reader sees it: an emoji stays whole, and in
# scripts without spaces every character is a token.
_TOKEN = regex.compile(rf"{_WORD}|(?<=\w)['’]{_WORD}|(?=\S)\X", regex.VERSION1)


def find_bounds(text: str) -> Bounds:
    return [match.span() for match in _TOKEN.finditer(text)]


def locate_words(text: str, words: Iterable[str]) -> Bounds:
    bounds, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        bounds.append((start, end))
    return bounds


def split_at_spans(bounds: Bounds, spans: Sequence[Span]) -> Bounds:
    """Cut each token that a span starts or ends inside, so that tags can express the span."""
    edges = {edge for span in spans for edge in (span.start, span.end)}
    inner = sorted(edges.difference(*bounds))
    if not inner:
        return bounds
    pieces: Bounds = []
    for start, end in bounds:
        cuts = [start, *inner[bisect_right(inner, start) : bisect_left(inner, end)], end]
        pieces.extend(pairwise(cuts))
    return pieces
