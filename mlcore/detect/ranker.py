"""A scan's queue: which utterances to review next, and what to say about each. Needs no torch."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import softmax
from threadpoolctl import ThreadpoolController

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tags import tags_to_spans
from mlcore.detect.learner import LearningRows
from mlcore.detect.reasons import Reasons
from mlcore.detect.scores import Floats, Scores, type_numbers, word_gaps
from mlcore.detect.signals import Rows
from mlcore.detect.suggestions import Kind, name_change, suggest
from mlcore.detect.trust import CheckedLearner
from mlcore.detect.verdicts import Reviewed, VerdictReader
from mlcore.detect.words import Ints
from mlcore.ner.decoding import type_of
from mlcore.ner.soft_labels import TagChances

_UTTERANCES_AT_ONCE = 5000
# The products are small. On a busy machine, threads only wait for each other.
_one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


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
        self._gaps = scores.widest_gaps(types)
        self._queued = scores.queued(types, threshold)
        tags = np.arange(len(scores.tags), dtype=np.int32)
        wanted = np.isin(type_of(tags), type_numbers(scores.types, types))
        self._wanted = wanted.astype(np.float32)
        self._read = VerdictReader(scores)

    def rank(
        self, verdicts: Mapping[int, Spans], skip: Collection[int] = (), limit: int = 200
    ) -> Ranking:
        """The top of the queue. `verdicts` holds the final spans of every reviewed utterance."""
        reviewed = self.learn(verdicts)
        queued = self._queued.copy()
        queued[[*verdicts, *skip]] = False
        left = np.flatnonzero(queued).astype(np.int32)
        with _one_thread():
            order = self._all_evidence() if self._learner else self._gaps
            top = left[np.argsort(-order[left], kind="stable")[:limit]]
            findings = self._explain(top, Reasons(self._scores, reviewed)) if len(top) else []
        self._scores.release()
        return Ranking(findings, len(left))

    def learn(self, verdicts: Mapping[int, Spans]) -> Reviewed:
        reviewed = self._read(verdicts)
        if self._learner:
            with _one_thread():
                self._learner.fit(reviewed)
        return reviewed

    def tag_chances(self, index: int) -> TagChances:
        """What an utterance's true tags probably are, by the verdicts that were learned last."""
        rows = self._scores.rows_of(np.array([index], dtype=np.int32))
        return TagChances(self._scores.bounds(rows), softmax(self._logits(rows)[1].T, axis=1))

    def covers(self, index: int) -> bool:
        """Whether the types and the threshold let this utterance into the queue."""
        return bool(self._queued[index])

    def given_spans(self, index: int) -> Spans:
        """The labels that the utterance's scores are about."""
        rows = np.arange(*self._scores.offsets[index : index + 2], dtype=np.int32)
        return self._spans(rows, self._scores.given[rows])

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
        cuts = np.flatnonzero(np.diff(rows.utterance)) + 1
        each = zip(*(np.split(array, cuts) for array in (chosen, logits.T, doubt)), strict=True)
        findings = []
        for (own, own_logits, own_doubt), score, total in zip(each, order, evidence, strict=True):
            index, word = int(scores.utterance[own[0]]), int(own_doubt.argmax())
            tags = suggest(own_logits, scores.given[own], scores.word[own], word, self._wanted)
            suggestion = self._spans(own, tags)
            bounds = scores.start[own[word]], scores.end[own[word]]
            suspect, kind = name_change(self.given_spans(index), suggestion, *bounds)
            chance, reason = -math.expm1(-total), reasons(suspect, own, tags)
            findings.append(Finding(index, float(score), chance, suspect, kind, suggestion, reason))
        return findings

    def _spans(self, rows: Ints, tags: Ints) -> Spans:
        return tags_to_spans(self._scores.bounds(rows), [self._scores.tags[tag] for tag in tags])
