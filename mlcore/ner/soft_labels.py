"""Training on what each word's tag probably is, in place of what its annotator said."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.tokens import Bounds
from mlcore.corpus.utterance import Utterance
from mlcore.ner.examples import Examples


class TagChances(NamedTuple):
    """For some tokens of an utterance: a row each, with a column per tag."""

    bounds: Bounds
    chances: NDArray[np.float32]


def soften(
    examples: Examples, estimates: Iterable[tuple[Utterance, TagChances | None]], tags: int
) -> Examples:
    """`estimates` has every utterance of `examples`. Words that it says nothing of stay hard."""
    targets = np.eye(tags, dtype=np.float32)[np.asarray(examples.targets, dtype=np.int64)]
    before = 0
    for utterance, estimate in estimates:
        starts = [start for start, _ in utterance.bounds()]
        for token, chances in zip(*estimate, strict=True) if estimate else ():
            # A file's token may be several of our words, of which only the first can begin a span.
            first, end = (before + bisect_left(starts, edge) for edge in token)
            targets[first:end] = chances
            later = targets[first + 1 : end]
            later[:, 2::2] += later[:, 1::2]
            later[:, 1::2] = 0
        before += len(starts)
    return Examples(examples.windows, targets)
