"""A scan's queue: which utterances to review next, and what to say about each. Needs no torch."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tags import tags_to_spans
from mlcore.detect.learner import LearningRows
from mlcore.detect.reasons import Reasons
from mlcore.detect.scores import Floats, Scores, type_numbers, word_gaps
from mlcore.detect.settings import PAPER_THRESHOLD
from mlcore.detect.signals import Rows
from mlcore.detect.suggestions import Kind, best_tags, name_change
from mlcore.detect.trust import CheckedLearner
from mlcore.detect.verdicts import VerdictReader
from mlcore.detect.words import Ints, type_of

_UTTERANCES_AT_ONCE = 5000
# A suggestion must change the suspect word, and should give it one of the chosen types.
_UNCHANGED, _OTHER_TYPE = 1e4, 1e3
# Errors come together: given that one word is wrong, the others are less sure.
_DOUBT = 0.5


@dataclass(frozen=True)
class Finding:
    # The utterance's place among those that were scanned.
    index: int
    # What the queue is ordered by: the gap for the paper's method, else the log-odds of an error.
    score: float
    chance: float
    suspect: Span
    kind: Kind
    # The spans of the whole utterance, as they would be once mended.
    suggestion: Spans
    reason: str


@dataclass(frozen=True)
class Ranking:
    findings: list[Finding]
    # How many utterances are still in the queue, the findings included.
    remaining: int


class Ranker:
    """Keep it open between calls: each fit then starts from the one before."""

    def __init__(
        self, folder: Path, types: Sequence[str] = (), threshold: float | None = None
    ) -> None:
        self._scores = scores = Scores(folder)
        self._learner = CheckedLearner(scores) if scores.method == "fast" else None
        if threshold is None:
            threshold = -math.inf if self._learner else PAPER_THRESHOLD
        self._gaps = scores.widest_gaps(types)
        self._queued = self._gaps > threshold
        tags = np.arange(len(scores.tags), dtype=np.int32)
        wanted = np.isin(type_of(tags), type_numbers(scores.types, types))
        self._wanted = wanted.astype(np.float32)
        self._read = VerdictReader(scores)

    def rank(
        self, verdicts: Mapping[int, Spans], skip: Collection[int] = (), limit: int = 200
    ) -> Ranking:
        """The top of the queue. `verdicts` holds the final spans of every reviewed utterance."""
        reviewed = self._read(verdicts)
        queued = self._queued.copy()
        queued[[*verdicts, *skip]] = False
        left = np.flatnonzero(queued).astype(np.int32)
        if self._learner:
            self._learner.fit(reviewed)
        order = self._all_evidence() if self._learner else self._gaps
        top = left[np.argsort(-order[left], kind="stable")[:limit]]
        findings = self._explain(top, Reasons(self._scores, reviewed)) if len(top) else []
        return Ranking(findings, len(left))

    def covers(self, index: int) -> bool:
        """Whether the types and the threshold let this utterance into the queue."""
        return bool(self._queued[index])

    def given_spans(self, index: int) -> Spans:
        """The labels that the utterance's scores are about."""
        rows = np.arange(*self._scores.offsets[index : index + 2], dtype=np.int32)
        return self._spans(rows, self._scores.given[rows].tolist())

    def _logits(self, chosen: Ints | slice) -> tuple[Rows, Floats]:
        if self._learner:
            learning = LearningRows(self._scores, chosen)
            return learning, self._learner.logits(learning)
        rows = Rows(self._scores, chosen)
        return rows, rows.static

    def _all_evidence(self) -> Floats:
        total, offsets = len(self._gaps), self._scores.offsets
        evidence = np.zeros(total, dtype=np.float32)
        for first in range(0, total, _UTTERANCES_AT_ONCE):
            last = min(first + _UTTERANCES_AT_ONCE, total)
            rows, logits = self._logits(slice(offsets[first], offsets[last]))
            evidence += rows.evidence(rows.chances(logits, self._wanted[:, None]), total)
        return evidence

    def _explain(self, top: Ints, reasons: Reasons) -> list[Finding]:
        scores = self._scores
        chosen = scores.rows_of(top)
        rows, logits = self._logits(chosen)
        doubt = rows.chances(logits, self._wanted[:, None])
        evidence = rows.evidence(doubt, len(self._gaps))[top].astype(float).clip(min=1e-12)
        order = np.log(np.expm1(evidence.clip(max=700)))
        if not self._learner:
            logits, order = scores.log_probs[chosen].T, self._gaps[top]
            gap, predicted = word_gaps(logits.T, scores.given[chosen])
            doubt = np.where(self._wanted[predicted], gap, -np.inf)
        findings, first = [], 0
        for index, score, chance in zip(top.tolist(), order, -np.expm1(-evidence), strict=True):
            own = slice(first, first + scores.offsets[index + 1] - scores.offsets[index])
            first, word = own.stop, int(doubt[own].argmax())
            row = int(chosen[own][word])
            tags = self._suggest(chosen[own], logits.T[own], word)
            given = self.given_spans(index)
            suggestion = self._spans(chosen[own], tags)
            suspect, kind = name_change(given, suggestion, scores.start[row], scores.end[row])
            reason = reasons(suspect, chosen[own], np.array(tags, dtype=np.int32))
            findings.append(
                Finding(index, float(score), float(chance), suspect, kind, suggestion, reason)
            )
        return findings

    def _suggest(self, rows: Ints, logits: Floats, suspect: int) -> list[int]:
        logits = logits.astype(np.float32)
        given = self._scores.given[rows]
        logits[np.arange(len(rows)), given] -= _DOUBT
        logits[suspect] -= _OTHER_TYPE * (1 - self._wanted)
        logits[suspect, given[suspect]] -= _UNCHANGED
        return best_tags(logits, (np.diff(self._scores.word[rows], prepend=-2) == 1).tolist())

    def _spans(self, rows: Ints, tags: list[int]) -> Spans:
        scores = self._scores
        bounds = list(zip(scores.start[rows].tolist(), scores.end[rows].tolist(), strict=True))
        return tags_to_spans(bounds, [scores.tags[tag] for tag in tags])
