"""From scores per word to well-formed IOB2. Tag ids are places in `tag_set`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

TagIds = TypeVar("TagIds", int, NDArray[Any])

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


def decode(log_probs: NDArray[np.float32]) -> list[int]:
    """The best well-formed tags of one utterance."""
    tags: list[int] = log_probs.argmax(axis=1).tolist()
    # Nearly always, each word's best tag is well-formed already.
    if any(_continues(tag) and type_of(tag) != type_of(last) for last, tag in pairwise([0, *tags])):
        return best_tags(log_probs, [place > 0 for place in range(len(tags))])
    return tags


def _continues(tags: Any) -> Any:
    return (tags > 0) & (tags % 2 == 0)


def type_of(tags: TagIds) -> TagIds:
    """0 for the tag `O`, and the entity types counted from 1."""
    types: TagIds = (tags + 1) // 2
    return types
