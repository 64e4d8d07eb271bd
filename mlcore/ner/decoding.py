"""From scores per word to well-formed IOB2. Tag ids are places in `tag_set`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ILL_FORMED = -1e6


def best_tags(logits: NDArray[Any], follows: Sequence[bool]) -> list[int]:
    """Viterbi over well-formed IOB2. `logits` has a row per word.

    `follows` says whether a word comes right after the one in the row before. Only then can it
    continue a span.
    """
    tags = np.arange(logits.shape[1])
    apart = np.where(_continues(tags), _ILL_FORMED, 0) * np.ones((len(tags), 1))
    joined = np.where(type_of(tags)[:, None] == type_of(tags), 0, apart)
    totals, trail = np.zeros(len(tags)), []
    for row, adjacent in zip(logits, follows, strict=True):
        paths = totals[:, None] + (joined if adjacent else apart)
        trail.append(paths.argmax(axis=0))
        totals = paths.max(axis=0) + row
    best = [int(totals.argmax())]
    for previous in trail[:0:-1]:
        best.append(int(previous[best[-1]]))
    return best[::-1]


def decode(log_probs: NDArray[np.float32], starts: Sequence[int]) -> NDArray[np.int64]:
    """The best well-formed tags. Utterance `n` has the rows `starts[n]` to `starts[n + 1]`."""
    tags: NDArray[np.int64] = log_probs.argmax(axis=1)
    before = np.concatenate([[0], tags])
    before[starts] = 0
    # Nearly always, each word's best tag is well-formed already.
    stray = np.flatnonzero(_continues(tags) & (type_of(tags) != type_of(before[:-1])))
    for after in set(np.searchsorted(starts, stray, side="right").tolist()):
        rows = slice(starts[after - 1], starts[after])
        tags[rows] = best_tags(log_probs[rows], [n > 0 for n in range(rows.stop - rows.start)])
    return tags


def _continues(tags: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.asarray((tags > 0) & (tags % 2 == 0))


def type_of(tags: NDArray[Any]) -> NDArray[Any]:
    """0 for the tag `O`, and the entity types counted from 1."""
    return (tags + 1) // 2
