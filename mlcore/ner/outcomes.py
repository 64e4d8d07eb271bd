"""What a model got right and wrong on a test split: all that a comparison of models needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tags import spans_to_tags, tags_to_spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

_FORMAT = 1
_FILE = "outcomes.npz"
# Errors cluster in calls, so calls are what the bootstrap draws, if there are enough of them.
_MIN_CALLS = 20
_MAX_BLOCKS = 500


@dataclass(frozen=True)
class Outcomes:
    types: NDArray[np.str_]
    # The caller's id for each utterance, and whether all its spans were right.
    ids: NDArray[np.int64]
    is_right: NDArray[np.bool_]
    # A row per predicted span: its utterance's place, start, end and type.
    spans: NDArray[np.int64]
    # By block of utterances and by type: spans right, spans predicted and spans in the labels.
    counts: NDArray[np.int64]
    # Labelled type by predicted type. The last of each stands for no span with these boundaries.
    confusion: NDArray[np.int64]

    @classmethod
    def of(cls, ids: Sequence[int], gold: Sequence[Utterance], predicted: Sequence[Spans]) -> Self:
        labelled = [utterance.spans or () for utterance in gold]
        types = sorted({span.label for spans in (*labelled, *predicted) for span in spans})
        number = {name: index for index, name in enumerate(types)}
        blocks = _blocks(gold)
        counts = np.zeros((max(blocks, default=0) + 1, len(types), 3), dtype=np.int64)
        confusion = np.zeros((len(types) + 1, len(types) + 1), dtype=np.int64)
        is_right = []
        for block, utterance, truth, spans in zip(blocks, gold, labelled, predicted, strict=True):
            true, said = _on_tokens(utterance, truth), _on_tokens(utterance, spans)
            is_right.append(true == said)
            for column, found in enumerate(
                (true.items() & said.items(), said.items(), true.items())
            ):
                for _, label in found:
                    counts[block, number[label], column] += 1
            for place in true.keys() | said.keys():
                row, column = (number.get(side.get(place, ""), -1) for side in (true, said))
                confusion[row, column] += 1
        rows = [
            (n, s.start, s.end, number[s.label]) for n, spans in enumerate(predicted) for s in spans
        ]
        return cls(
            np.array(types, dtype=np.str_),
            np.array(ids, dtype=np.int64),
            np.array(is_right, dtype=np.bool_),
            np.array(rows, dtype=np.int64).reshape(-1, 4),
            counts,
            confusion,
        )

    def predicted(self, place: int) -> Spans:
        first, last = np.searchsorted(self.spans[:, 0], [place, place + 1])
        rows = self.spans[first:last].tolist()
        return tuple(Span(start, end, str(self.types[label])) for _, start, end, label in rows)

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, format=_FORMAT, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as stored:
            arrays = dict(stored)
        if arrays.pop("format") > _FORMAT:
            raise InputError("A newer Tagmend wrote these scores. Upgrade Tagmend to read them.")
        # Column order makes finding an utterance's spans a search and not a copy.
        return cls(**{**arrays, "spans": np.asfortranarray(arrays["spans"])})


def _on_tokens(utterance: Utterance, spans: Spans) -> dict[tuple[int, int], str]:
    """Each span widened to whole tokens of the test file, as seqeval sees it."""
    if not spans:
        return {}
    bounds = utterance.bounds()
    whole = tags_to_spans(bounds, spans_to_tags(bounds, spans))
    return {(start, end): label for start, end, label in whole}


def _blocks(gold: Sequence[Utterance]) -> list[int]:
    """The block of each utterance: whole calls, or else runs of neighbouring utterances."""
    calls: dict[str | int, int] = {}
    units = [calls.setdefault(u.document or place, len(calls)) for place, u in enumerate(gold)]
    count = len(calls)
    if count < _MIN_CALLS:
        units, count = list(range(len(gold))), len(gold)
    return [unit * min(count, _MAX_BLOCKS) // count for unit in units]
