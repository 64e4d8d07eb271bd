"""The fast scan: Algorithm 1 with one frozen encoder, and a small head per fold."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from mlcore.corpus.spans import Spans
from mlcore.corpus.utterance import Utterance
from mlcore.detect.features import Encoder, Features, passage_offsets
from mlcore.detect.folds import assign_folds
from mlcore.detect.groups import group_numbers
from mlcore.detect.heads import Heads
from mlcore.detect.scores import ScoreWriter, are_candidates
from mlcore.detect.settings import FastSettings
from mlcore.detect.words import Ints, Words, ranges, read_words
from mlcore.ner.decoding import type_of
from mlcore.progress import Progress, portion, silent

# The heads train on a sample of at most this many words. The others only pass through.
SAMPLE_WORDS = 200_000
WORDS_AT_ONCE = 30_000
_EMBEDDING_SIZE = 128
_PROJECTION_ROWS = 8000
# Training the heads takes about as long as encoding this share of the sample.
_HEADS_COST = 0.3


def scan_fast(
    utterances: Iterable[Utterance],
    types: Sequence[str],
    folder: Path,
    settings: FastSettings = FastSettings(),  # noqa: B008
    progress: Progress = silent,
    settled: Mapping[int, Spans] | None = None,
) -> None:
    """Score `utterances` into `folder`, for a `Ranker` to open.

    The utterances carry their current labels, which the heads learn. `settled` holds what reviewed
    ones had before, so that the ranker can learn from those verdicts again.
    """
    progress(0, "Reading the labels")
    words = read_words(utterances, types, settled or {})
    fold_of = assign_folds(words.texts(), settings.folds, settings.seed)
    offsets = passage_offsets(words)
    starts, ends = offsets[:-1], offsets[1:]
    sampled = _sample(words, offsets, settings.seed)
    rows = ranges(starts[sampled], ends[sampled])
    encoded = len(rows) / (offsets[-1] + _HEADS_COST * len(rows))
    trained = encoded * (1 + _HEADS_COST)

    encode = Encoder(settings.model, words)
    sample = encode(starts[sampled], ends[sampled], portion(progress, 0, encoded))
    heads = Heads(words, fold_of, sample)
    heads.standardise(sample)
    heads.train(rows, sample, settings.seed, portion(progress, encoded, trained))
    candidates = np.flatnonzero(are_candidates(words, rows, heads.log_probs(rows, sample)))
    embed = _Projection(sample[candidates[:: math.ceil(len(candidates) / _PROJECTION_ROWS)]])

    writer = ScoreWriter(folder, "fast", words)
    kept = []
    cuts = np.flatnonzero(np.diff(starts // WORDS_AT_ONCE)) + 1
    for part in np.split(np.arange(len(starts)), cuts):
        part_rows = ranges(starts[part], ends[part])
        progress(trained + (1 - trained) * part_rows[0] / offsets[-1], "Scoring the utterances")
        known = np.repeat(sampled[part], ends[part] - starts[part])
        features = np.empty((len(part_rows), sample.shape[1]), dtype=sample.dtype)
        features[known] = sample[np.searchsorted(rows, part_rows[known])]
        if len(new := part[~sampled[part]]):
            fresh = encode(starts[new], ends[new], silent)
            heads.standardise(fresh)
            features[~known] = fresh
        chosen = writer.add_words(part_rows, heads.log_probs(part_rows, features))
        writer.add(embedding=embed(features[chosen]))
        kept.append(part_rows[chosen])
    del sample
    writer.add(groups=group_numbers(words, np.concatenate(kept)))
    writer.finish()


def _sample(words: Words, offsets: Ints, seed: int) -> NDArray[np.bool_]:
    """The passages to train on. Types take turns, so that a rare one keeps its examples."""
    types = type_of(words.current)
    counts = np.bincount(types).astype(np.int32)
    rarest = np.minimum.reduceat(counts[types], offsets[:-1])
    random = np.random.default_rng(seed)
    turn = np.empty(len(rarest), dtype=np.int64)
    for count in np.unique(rarest):
        turn[rarest == count] = random.permutation(np.count_nonzero(rarest == count))
    order = np.argsort(turn, kind="stable")
    lengths = np.diff(offsets)[order]
    sampled = np.zeros(len(order), dtype=np.bool_)
    sampled[order[np.cumsum(lengths) - lengths < SAMPLE_WORDS]] = True
    return sampled


class _Projection:
    """Features to a few principal components, as a unit vector in bytes."""

    def __init__(self, sample: Features) -> None:
        rows = torch.from_numpy(sample).float()
        self._mean = rows.mean(dim=0)
        self._axes = torch.pca_lowrank(rows, min(_EMBEDDING_SIZE, *rows.shape))[2]

    def __call__(self, features: Features) -> NDArray[np.int8]:
        points = (torch.from_numpy(features).float() - self._mean) @ self._axes
        return (127 * torch.nn.functional.normalize(points)).round().to(torch.int8).numpy()
