"""A model of each word's true tag, given its annotator's tag, that is fitted to verdicts.

It is a multinomial logistic regression. Every weight is a departure from the static ranking, with
a normal prior around zero, so that without verdicts the model is the static ranking.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from mlcore.detect.groups import STRENGTHS
from mlcore.detect.scores import Floats, Scores
from mlcore.detect.signals import SPREADS, Rows
from mlcore.detect.words import Ints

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
        logits: Floats = np.tensordot(SPREADS * weights.signals, self.signals, axes=1)
        logits += self.types @ (as_true + of_groups[:-1])
        logits += self.other * (_TAG_PAIR_SPREAD * weights.tag_pairs @ self.given + error)
        return logits

    def gradient(self, residuals: Floats, membership: sparse.csr_array) -> Weights:
        """The transpose of `departure`."""
        of_others, of_types = residuals * self.other, self.types.T @ residuals
        error = of_others.sum(axis=0)
        return Weights(
            SPREADS * np.tensordot(self.signals, residuals, axes=2),
            _TAG_PAIR_SPREAD * of_others @ self.given.T,
            np.vstack([of_types, error * self.given_type]) @ self.embedding,
            membership.T @ np.vstack([of_types, error]).T,
        )


class Learner:
    def __init__(self, scores: Scores) -> None:
        tags, types = len(scores.tags), len(scores.types) + 1
        shapes = [
            (len(SPREADS),),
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
        # The words of a span are not separate pieces of evidence.
        say = rows.span_length**-0.5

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
            slope = _flatten(rows.gradient(residuals, membership))
            return misfit + float(flat @ flat) / 2, slope + flat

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
