"""Learning from verdicts only as far as they prove to predict each other.

A reviewer who confirms everything, or answers at random, would teach the learner noise. So two
more learners each fit half of the verdicts, and are tested on the other half.
"""

import numpy as np

from mlcore.detect.learner import Learner, LearningRows
from mlcore.detect.scores import Floats, Scores
from mlcore.detect.verdicts import Reviewed

# Trust grows from none to full between these numbers of standard errors.
_NO_TRUST, _FULL_TRUST = 1.0, 2.5
_MIN_VERDICTS = 8


class TestedLearner:
    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._learner = Learner(scores)
        self._halves = [Learner(scores), Learner(scores)]
        self._half_of = np.random.default_rng(0).integers(2, size=len(scores.gaps))
        self.trust = 0.0

    def fit(self, reviewed: Reviewed) -> None:
        proof = self._proof(reviewed)
        self.trust = float(np.clip((proof - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST), 0, 1))
        if self.trust:
            self._learner.fit(LearningRows(self._scores, reviewed.rows), reviewed.true_tags)

    def logits(self, rows: LearningRows) -> Floats:
        return rows.static + self.trust * self._learner.departure(rows)

    def _proof(self, reviewed: Reviewed) -> float:
        """By how many standard errors held-out predictions add to the static ranking's."""
        scores, total = self._scores, len(self._half_of)
        utterance = scores.utterance[reviewed.rows]
        seen = np.unique(utterance)
        changed = reviewed.true_tags != scores.given[reviewed.rows]
        wrong = np.isin(seen, utterance[changed])
        if len(seen) < _MIN_VERDICTS or np.ptp(wrong * 1) == 0 or np.ptp(self._half_of[seen]) == 0:
            return 0.0
        parts = [self._half_of[utterance] == half for half in (0, 1)]
        rows = [LearningRows(scores, reviewed.rows[part]) for part in parts]
        static, learned = np.zeros((2, total))
        for learner, part, own, test in zip(self._halves, parts, rows, rows[::-1], strict=True):
            learner.fit(own, reviewed.true_tags[part])
            static += test.evidence(test.chances(test.static), total)
            learned += test.evidence(test.chances(test.static + learner.departure(test)), total)
        half = self._half_of[seen]
        known = np.column_stack([half, 1 - half, -np.expm1(-static[seen])])
        pair = np.column_stack([wrong, -np.expm1(-learned[seen])])
        outcome, prediction = (pair - known @ np.linalg.lstsq(known, pair)[0]).T
        scale = np.linalg.norm(outcome) * np.linalg.norm(prediction) + 1e-9
        return float(outcome @ prediction / scale * np.sqrt(len(seen)))
