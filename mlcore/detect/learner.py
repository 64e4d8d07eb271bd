"""A model of each word's true tag, given its annotator's tag, that is fitted to verdicts.

It is a multinomial logistic regression. Every weight is a departure from the static ranking, with
a normal prior around zero, so that without verdicts the model is the static ranking.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from mlcore.detect.groups import STRENGTHS
from mlcore.detect.scores import Floats, Scores
from mlcore.detect.words import Ints, type_of

# The static weight and the prior's spread of each signal in `Rows.signals`.
_STATIC = np.array([0.6, -1.5, 0.3, 0.0], dtype=np.float32)
_SPREAD = np.array([0.15, 0.7, 0.2, 0.075], dtype=np.float32)
_TAG_PAIR_SPREAD = 0.7
_EMBEDDING_SPREAD = 2.0
_MAX_ITERATIONS = 40


class Weights(NamedTuple):
    signals: Floats
    tag_pairs: Floats
    # Per type: how much likelier it is the true type, then how much likelier it is wrongly given.
    embedding: Floats
    # Per group: the same for each true type, then one weight for any error.
    groups: Floats


class Rows:
    """The signals of some candidates. Arrays have a row per tag and a column per candidate."""

    def __init__(self, scores: Scores, rows: Ints | slice) -> None:
        given, tags = scores.given[rows], np.arange(len(scores.tags), dtype=np.int32)
        self.utterance = scores.utterance[rows]
        self.given = (tags[:, None] == given).astype(np.float32)
        self.other = 1 - self.given
        self.types = np.eye(len(scores.types) + 1, dtype=np.float32)[type_of(tags)]
        log_probs = np.ascontiguousarray(scores.log_probs[rows].T)
        elsewhere = self.types @ np.log(scores.elsewhere[rows].astype(np.float32) + 0.5).T
        surprise = self.other * (log_probs * self.given).sum(axis=0)
        self.signals = np.stack([log_probs, self.other, elsewhere, surprise])
        self.static: Floats = np.tensordot(_STATIC, self.signals, axes=1)
        # A span is one decision, however many words it has. Each `B-` or `O` starts one.
        starts = (given % 2 == 1) | (given == 0)
        self.span_starts = np.flatnonzero(starts)

    def chances(self, logits: Floats, tags: Floats | float = 1.0) -> Floats:
        """Each word's chance that its true tag is another one among `tags`, a column of 0 or 1."""
        odds = np.exp(logits - logits.max(axis=0))
        chances: Floats = (odds * self.other * tags).sum(axis=0) / odds.sum(axis=0)
        return chances

    def evidence(self, chances: Floats, utterances: int) -> Floats:
        """Per utterance, minus the log of the chance that all of its spans are right."""
        worst = np.maximum.reduceat(chances, self.span_starts).clip(max=1 - 1e-6)
        total = np.bincount(self.utterance[self.span_starts], -np.log1p(-worst), utterances)
        return total.astype(np.float32)


class LearningRows(Rows):
    """Adds what only verdicts give a meaning to: the groups and the encoder's space."""

    def __init__(self, scores: Scores, rows: Ints | slice) -> None:
        super().__init__(scores, rows)
        self.given_type = self.types.T @ self.given
        self.embedding = scores.embedding[rows] * np.float32(_EMBEDDING_SPREAD / 127)
        self.groups = scores.groups[rows]

    def membership(self, numbers: Ints, groups: int) -> sparse.csr_array:
        rows, kinds = numbers.shape
        strengths = np.tile(np.array([*STRENGTHS.values()], dtype=np.float32), rows)
        firsts = np.arange(0, rows * kinds + 1, kinds, dtype=np.int32)
        return sparse.csr_array((strengths, numbers.ravel(), firsts), shape=(rows, groups))

    def departure(self, weights: Weights, membership: sparse.csr_array) -> Floats:
        """What `weights` add to the static logits."""
        as_true, as_given = np.split(weights.embedding @ self.embedding.T, 2)
        of_groups = (membership @ weights.groups).T
        error = of_groups[-1] + (as_given * self.given_type).sum(axis=0)
        logits: Floats = np.tensordot(_SPREAD * weights.signals, self.signals, axes=1)
        logits += self.types @ (as_true + of_groups[:-1])
        logits += self.other * (_TAG_PAIR_SPREAD * weights.tag_pairs @ self.given + error)
        return logits

    def gradient(self, residuals: Floats, membership: sparse.csr_array) -> Weights:
        """The transpose of `departure`."""
        of_others, of_types = residuals * self.other, self.types.T @ residuals
        error = of_others.sum(axis=0)
        return Weights(
            _SPREAD * np.tensordot(self.signals, residuals, axes=2),
            _TAG_PAIR_SPREAD * of_others @ self.given.T,
            np.vstack([of_types, error * self.given_type]) @ self.embedding,
            membership.T @ np.vstack([of_types, error]).T,
        )


class Learner:
    def __init__(self, scores: Scores) -> None:
        tags, types = len(scores.tags), len(scores.types) + 1
        shapes = [
            (len(_STATIC),),
            (tags, tags),
            (2 * types, scores.embedding.shape[1]),
            (int(scores.groups[:, -1].max()) + 1, types + 1),
        ]
        self._weights = Weights(*(np.zeros(shape, dtype=np.float32) for shape in shapes))
        self._used = np.empty(0, dtype=np.int32)

    def departure(self, rows: LearningRows) -> Floats:
        membership = rows.membership(rows.groups, len(self._weights.groups))
        return rows.departure(self._weights, membership)

    def fit(self, rows: LearningRows, true_tags: Ints) -> None:
        """The loss is convex, so starting from the last fit only saves time."""
        used, numbers = np.unique(rows.groups, return_inverse=True)
        membership = rows.membership(numbers.astype(np.int32), len(used))
        table = self._weights.groups
        start = self._weights._replace(groups=table[used])
        cuts = np.cumsum([part.size for part in start])[:-1]
        columns = np.arange(len(true_tags))
        lengths = np.diff(rows.span_starts, append=len(true_tags))
        say = np.repeat(lengths**-0.5, lengths).astype(np.float32)

        def unflatten(flat: Floats) -> Weights:
            parts = zip(np.split(flat.astype(np.float32), cuts), start, strict=True)
            return Weights(*(part.reshape(like.shape) for part, like in parts))

        def loss(flat: Floats) -> tuple[float, Floats]:
            logits = rows.static + rows.departure(unflatten(flat), membership)
            logits -= logits.max(axis=0)
            odds = np.exp(logits)
            total = odds.sum(axis=0)
            residuals = odds * (say / total)
            residuals[true_tags, columns] -= say
            misfit = float(say @ (np.log(total) - logits[true_tags, columns]))
            return misfit + flat @ flat / 2, _flatten(rows.gradient(residuals, membership)) + flat

        options = {"maxiter": _MAX_ITERATIONS, "maxcor": 5, "ftol": 1e-4}
        best = optimize.minimize(
            loss, _flatten(start), jac=True, method="L-BFGS-B", options=options
        )
        fitted = unflatten(best.x)
        table[self._used] = 0
        table[used] = fitted.groups
        self._weights, self._used = fitted._replace(groups=table), used


def _flatten(weights: Weights) -> Floats:
    return np.concatenate([part.ravel() for part in weights])
