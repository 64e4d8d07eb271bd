"""The static ranking: each word's chance of another tag, before any verdict.

A new signal is one line in `Rows.__init__`, and its weight in `_PRIORS`.
"""

import numpy as np

from mlcore.detect.scores import Floats, Scores
from mlcore.detect.words import Ints
from mlcore.ner.decoding import type_of

# Each signal's weight in log-odds, and how far verdicts are expected to move that weight.
_PRIORS = {
    "any change": (-1.7, 0.7),
    "other tag's log-probability": (0.75, 0.15),
    "surprise at the given tag": (1.1, 0.3),
    "type's share elsewhere": (0.15, 0.2),
    "span's length": (-0.8, 0.3),
}
_WEIGHTS, SPREADS = np.array([*_PRIORS.values()], dtype=np.float32).T


class Rows:
    """Some candidates, of whole utterances. Arrays have a row per tag and a column per word."""

    def __init__(self, scores: Scores, rows: Ints | slice) -> None:
        given, tags = scores.given[rows], np.arange(len(scores.tags), dtype=np.int32)
        self.utterance = scores.utterance[rows]
        self.given = (tags[:, None] == given).astype(np.float32)
        self.other = 1 - self.given
        self.types = np.eye(len(scores.types) + 1, dtype=np.float32)[type_of(tags)]
        # A word outside entities counts as a span of its own.
        self._span_starts = np.flatnonzero((given % 2 == 1) | (given == 0))
        lengths = np.diff(self._span_starts, append=len(given))
        self.span_length = np.repeat(lengths, lengths).astype(np.float32)

        log_probs = np.ascontiguousarray(scores.log_probs[rows].T)
        counts = np.ascontiguousarray(scores.elsewhere[rows].T, dtype=np.float32) + 0.5
        # A head's extreme scores are mostly its own mistakes, so the logarithm flattens them.
        surprise = np.log1p(-(log_probs * self.given).sum(axis=0))
        signals = {
            "any change": self.other,
            "other tag's log-probability": self.other * log_probs,
            "surprise at the given tag": self.other * surprise,
            "type's share elsewhere": self.types @ np.log(counts / counts.sum(axis=0) + 0.03),
            "span's length": self.other * np.log(self.span_length),
        }
        self.signals = np.stack([signals[name] for name in _PRIORS])
        self.static: Floats = np.tensordot(_WEIGHTS, self.signals, axes=1)

    def chances(self, logits: Floats, tags: Floats | float = 1.0) -> Floats:
        """Each word's chance that its true tag is another one among `tags`, a column of 0 or 1."""
        odds = np.exp(logits - logits.max(axis=0))
        chances: Floats = (odds * self.other * tags).sum(axis=0) / odds.sum(axis=0)
        return chances

    def evidence(self, chances: Floats, utterances: int) -> Floats:
        """Per utterance, minus the log of the chance that all of its spans are right."""
        worst = np.maximum.reduceat(chances, self._span_starts).clip(max=1 - 1e-6)
        total = np.bincount(self.utterance[self._span_starts], -np.log1p(-worst), utterances)
        return total.astype(np.float32)
