"""Learning from verdicts only as far as they prove to predict each other.

A reviewer who confirms everything, or answers at random, would teach the learner noise. So two
more learners each fit half of the verdicts, and are tested on the other half.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from mlcore.detect.learner import Learner, LearningRows
from mlcore.detect.scores import Floats, Scores
from mlcore.detect.verdicts import Reviewed
from mlcore.detect.words import Ints

# Trust grows from none to full as held-out predictions beat the static ranking by these numbers
# of standard errors.
_NO_TRUST, _FULL_TRUST = 1.0, 2.5
# That test needs both corrections and confirmations. Until this many confirmations have come,
# verdicts are trusted on credit.
_CREDIT = 30


class CheckedLearner:
    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._learner = Learner(scores)
        self._halves = [Learner(scores), Learner(scores)]
        self._half_of = np.random.default_rng(0).integers(2, size=len(scores.gaps))
        self._trust = 0.0

    def fit(self, reviewed: Reviewed) -> None:
        self._trust = self._earned_trust(reviewed) if len(reviewed.rows) else 0.0
        if self._trust:
            self._learner.fit(LearningRows(self._scores, reviewed.rows), reviewed.true_tags)

    def logits(self, rows: LearningRows) -> Floats:
        return rows.static + self._trust * self._learner.departure(rows)

    def _earned_trust(self, reviewed: Reviewed) -> float:
        scores, total = self._scores, len(self._half_of)
        utterance, given = scores.utterance[reviewed.rows], scores.given[reviewed.rows]
        true, seen = reviewed.true_tags, np.unique(utterance)
        wrong, half = np.isin(seen, utterance[true != given]), self._half_of[seen]
        on_credit = max(0.0, 1 - np.count_nonzero(~wrong) / _CREDIT)
        if not wrong.any() or half.all() or not half.any():
            return on_credit
        parts = [self._half_of[utterance] == number for number in (0, 1)]
        rows = [LearningRows(scores, reviewed.rows[part]) for part in parts]
        static, learned = np.zeros((2, total))
        advantage = 0.0
        for learner, part, own, test in zip(self._halves, parts, rows, rows[::-1], strict=True):
            learner.fit(own, true[part])
            logits = test.static + learner.departure(test)
            static += test.evidence(test.chances(test.static), total)
            learned += test.evidence(test.chances(logits), total)
            blind = _blind_log_probs(given[part], true[part], len(scores.tags))[:, given[~part]]
            gains = log_softmax(logits, axis=0) - blind
            advantage += np.take_along_axis(gains, true[None, ~part], axis=0).sum()
        # Verdicts that the given tags alone explain as well were made without reading the words.
        if advantage <= -_CREDIT * on_credit:
            return 0.0
        known = np.column_stack([half, 1 - half, np.expm1(-static[seen])])
        correlation = _partial_correlation(wrong, -np.expm1(-learned[seen]), known)
        # Each pair of verdicts is compared in both directions, so it counts as half.
        proof = correlation * np.sqrt(len(seen) / 2)
        return float(np.clip((proof - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST), on_credit, 1))


def _blind_log_probs(given: Ints, true: Ints, tags: int) -> NDArray[np.float64]:
    """How often each given tag (column) turned into each true tag (row)."""
    counts = np.full((tags, tags), 1 / tags)
    np.add.at(counts, (true, given), 1)
    log_probs: NDArray[np.float64] = np.log(counts / counts.sum(axis=0))
    return log_probs


def _partial_correlation(
    outcome: NDArray[np.bool_], prediction: NDArray[np.float64], known: NDArray[np.float64]
) -> float:
    pair = np.column_stack([outcome, prediction])
    first, second = (pair - known @ np.linalg.lstsq(known, pair)[0]).T
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))
