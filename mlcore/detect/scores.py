"""The paper's Algorithm 1, lines 7 to 11, and the folder in which a scan keeps its scores.

Only candidates are kept: the words within entities, the other words that might belong to one, and
the most doubtful word of each utterance. Each column is a raw array in a file of its own.
"""

import json
import mmap
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.tags import tag_set
from mlcore.corpus.tokens import Bounds
from mlcore.corpus.utterance import Utterance
from mlcore.detect.settings import PAPER_THRESHOLD
from mlcore.detect.words import Ints, Words, ranges, read_words
from mlcore.errors import InputError
from mlcore.ner.decoding import type_of

Floats = NDArray[np.float32]

_VERSION = 1
_MIN_GAP = -6.0
_UTTERANCES_AT_ONCE = 20_000


def word_gaps(log_probs: Floats, given: Ints) -> tuple[Floats, Ints]:
    """Each word's gap from the likeliest other tag to its given tag, and that other tag."""
    rows = np.arange(len(given))
    gaps = log_probs - log_probs[rows, given][:, None]
    gaps[rows, given] = -np.inf
    predicted = gaps.argmax(axis=1).astype(np.int32)
    return gaps[rows, predicted], predicted


def are_candidates(words: Words, rows: Ints, log_probs: Floats) -> NDArray[np.bool_]:
    """`rows` are the words of whole utterances."""
    gap, _ = word_gaps(log_probs, words.given[rows])
    utterance = words.utterance[rows]
    widest = np.full(len(words.document), -np.inf, dtype=np.float32)
    np.maximum.at(widest, utterance, gap)
    labelled = (words.given[rows] > 0) | (words.current[rows] > 0)
    chosen: NDArray[np.bool_] = labelled | (gap > _MIN_GAP) | (gap == widest[utterance])
    return chosen


def type_numbers(known: Sequence[str], types: Sequence[str]) -> list[int]:
    """The columns of `gaps` for `types`. No types means all, and "no entity" too."""
    if unknown := sorted(set(types) - set(known)):
        raise InputError(
            f"There is no entity type {', '.join(unknown)}. The types are {', '.join(known)}."
        )
    return [known.index(name) + 1 for name in types] or [*range(len(known) + 1)]


class ScoreWriter:
    """Takes the words of a split in order, some utterances at a time."""

    def __init__(self, folder: Path, method: str, words: Words) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._method, self._words = folder, method, words
        self._columns: dict[str, tuple[str, tuple[int, ...]]] = {}
        self._gaps = np.full((len(words.document), len(words.types) + 1), -np.inf, np.float32)

    def add_words(self, rows: Ints, log_probs: Floats) -> NDArray[np.bool_]:
        """Keep the candidates among `rows`, and say which they are."""
        words = self._words
        chosen = are_candidates(words, rows, log_probs)
        rows, log_probs = rows[chosen], log_probs[chosen]
        gap, predicted = word_gaps(log_probs, words.given[rows])
        np.maximum.at(self._gaps, (words.utterance[rows], type_of(predicted)), gap)
        elsewhere = words.type_counts[words.lower[rows]]
        elsewhere[np.arange(len(rows)), type_of(words.current[rows])] -= 1
        self.add(word=rows, log_probs=log_probs, elsewhere=elsewhere)
        for name in ("utterance", "start", "end", "given", "form", "lower"):
            self.add(**{name: getattr(words, name)[rows]})
        return chosen

    def add(self, **columns: NDArray[Any]) -> None:
        for name, values in columns.items():
            with (self._folder / f"{name}.bin").open("ab" if name in self._columns else "wb") as f:
                values.tofile(f)
            self._columns[name] = (values.dtype.str, values.shape[1:])

    def finish(self) -> None:
        words = self._words
        self.add(gaps=self._gaps, document=words.document, annotator=words.annotator)
        (self._folder / "vocabulary.json").write_text(json.dumps(words.vocabulary))
        about = {"method": self._method, "types": words.types, "columns": self._columns}
        (self._folder / "scores.json").write_text(json.dumps({"version": _VERSION, **about}))


class Scores:
    """A scan's folder, read from disk only where it is used."""

    # Per candidate. `word` counts through the split, so that neighbours differ by one.
    word: Ints
    utterance: Ints
    start: Ints
    end: Ints
    given: Ints
    form: Ints
    lower: Ints
    log_probs: Floats
    # How often the same word has each type in other places.
    elsewhere: Ints
    # Per candidate of a fast scan: its groups, and its place in the encoder's space.
    groups: Ints
    embedding: NDArray[np.int8]
    # Per utterance. `gaps` has the widest gap for each predicted type, starting with "none".
    gaps: Floats
    document: Ints
    annotator: Ints

    def __init__(self, folder: Path) -> None:
        if not (folder / "scores.json").exists():
            raise InputError("The files of this scan are gone. Scan again.")
        about = json.loads((folder / "scores.json").read_text())
        if about["version"] != _VERSION:
            raise InputError("This scan was made by another version of Tagmend. Scan again.")
        self._folder = folder
        self.method: str = about["method"]
        self.types: list[str] = about["types"]
        self.tags = tag_set(self.types)
        self._files: list[mmap.mmap] = []
        for name, (dtype, shape) in about["columns"].items():
            with (folder / f"{name}.bin").open("rb") as file:
                self._files.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            setattr(self, name, np.frombuffer(self._files[-1], dtype).reshape(-1, *shape))

    def release(self) -> None:
        """Give back the memory of what has been read. It is read again when it is next used."""
        for file in self._files:
            file.madvise(mmap.MADV_DONTNEED)

    @cached_property
    def vocabulary(self) -> list[str]:
        forms: list[str] = json.loads((self._folder / "vocabulary.json").read_text())
        return forms

    @cached_property
    def offsets(self) -> Ints:
        """Each utterance's first candidate, with the total at the end."""
        return np.searchsorted(self.utterance, np.arange(len(self.gaps) + 1)).astype(np.int32)

    def rows_of(self, utterances: Ints) -> Ints:
        return ranges(self.offsets[utterances], self.offsets[utterances + 1])

    def bounds(self, rows: Ints | slice) -> Bounds:
        return list(zip(self.start[rows].tolist(), self.end[rows].tolist(), strict=True))

    def widest_gaps(self, types: Sequence[str]) -> Floats:
        columns = [self.gaps[:, number] for number in type_numbers(self.types, types)]
        widest: Floats = np.maximum.reduce(columns)
        return widest

    def queued(self, types: Sequence[str], threshold: float | None) -> NDArray[np.bool_]:
        """Which utterances the types and the threshold let into the queue."""
        if threshold is None:
            threshold = PAPER_THRESHOLD if self.method == "paper" else -np.inf
        return self.widest_gaps(types) > threshold


def write_paper_scores(
    utterances: Iterable[Utterance],
    types: Sequence[str],
    folder: Path,
    fold_of: NDArray[np.int64],
    log_probs: Sequence[Floats],
) -> None:
    """`log_probs` has an array per fold, with a row for each word of that fold's utterances."""
    words = read_words(utterances, types, {})
    writer = ScoreWriter(folder, "paper", words)
    taken = [0] * len(log_probs)
    for first in range(0, len(fold_of), _UTTERANCES_AT_ONCE):
        offsets = words.offsets[first : first + _UTTERANCES_AT_ONCE + 1]
        rows = np.arange(offsets[0], offsets[-1], dtype=np.int32)
        merged = np.empty((len(rows), log_probs[0].shape[1]), dtype=np.float32)
        for fold, predictions in enumerate(log_probs):
            places = np.flatnonzero(fold_of[words.utterance[rows]] == fold)
            merged[places] = predictions[taken[fold] : taken[fold] + len(places)]
            taken[fold] += len(places)
        writer.add_words(rows, merged)
    writer.finish()


def queue_sizes(folder: Path, thresholds: Sequence[float]) -> dict[str | None, list[int]]:
    """How many utterances exceed each threshold: for all types (key None), and for each alone."""
    scores = Scores(folder)
    gaps = {name: scores.widest_gaps([name] if name else []) for name in (None, *scores.types)}
    return {name: [int((gaps[name] > t).sum()) for t in thresholds] for name in gaps}
