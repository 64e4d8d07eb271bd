"""Why a word is suspect, in plain words. Every reason states a count or a ratio that holds."""

import math

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.spans import Span
from mlcore.detect.scores import Scores
from mlcore.detect.verdicts import Reviewed
from mlcore.detect.words import Ints
from mlcore.ner.decoding import type_of

_LONGEST_QUOTE = 40
_MAX_RATIO = 1000


class Reasons:
    def __init__(self, scores: Scores, reviewed: Reviewed) -> None:
        self._scores = scores
        self._given = type_of(scores.given[reviewed.rows])
        self._true = type_of(reviewed.true_tags)
        self._word = scores.lower[reviewed.rows]
        utterance = scores.utterance[reviewed.rows]
        self._document, self._annotator = scores.document[utterance], scores.annotator[utterance]

    def __call__(self, suspect: Span, rows: Ints, tags: Ints) -> str:
        """`tags` are suggested for the candidates `rows`. The rarest changed word says the most."""
        scores, given = self._scores, self._scores.given[rows]
        outside = (scores.end[rows] <= suspect.start) | (scores.start[rows] >= suspect.end)
        # Sorted by the last key first.
        keys = (scores.elsewhere[rows].sum(axis=1), outside, type_of(tags) == type_of(given))
        place = np.lexsort((*keys, tags == given))[0]
        return self._evidence(int(rows[place]), int(tags[place]))

    def _evidence(self, row: int, tag: int) -> str:
        """The most specific evidence for giving the candidate `row` this tag."""
        scores = self._scores
        given = int(scores.given[row])
        old, new = type_of(given), type_of(tag)
        word = scores.vocabulary[scores.form[row]]
        word = f"“{word}”" if len(word) <= _LONGEST_QUOTE else f"“{word[:_LONGEST_QUOTE]}…”"
        gap = float(scores.log_probs[row, tag] - scores.log_probs[row, given])
        if old == new:
            change = "starts a new span" if tag % 2 else "continues the span before it"
            return f"The model {'expects' if gap > 0 else 'sees a chance'} that {word} {change}."
        before, after = self._name(old), self._name(new)
        change = f"from {before} to {after}"
        hits, seen = self._count(self._word == scores.lower[row], old, new)
        if hits and 2 * hits >= seen:
            return f"Reviews changed {word} {change} in {_share(hits, seen, 'place')}."
        hits, seen = int(scores.elsewhere[row, new]), int(scores.elsewhere[row].sum())
        if 2 * hits > seen:
            state = f"tagged {after}" if new else "left untagged"
            return f"{word} is {state} in {_share(hits, seen, 'other place')}."
        utterance = scores.utterance[row]
        for where, own, others in (
            ("In this document", scores.document[utterance], self._document),
            ("In this annotator's work", scores.annotator[utterance], self._annotator),
        ):
            hits, seen = self._count(others == own, old, new)
            if own and old and hits > 1 and 3 * hits >= seen:
                return f"{where}, reviews changed {_share(hits, seen, 'word')} {change}."
        if gap > math.log(2):
            ratio = f"{math.exp(gap):.0f}" if gap < math.log(_MAX_RATIO) else f"over {_MAX_RATIO:,}"
            return f"For {word} here, the model finds {after} {ratio} times as likely as {before}."
        hits, _ = self._count(True, old, new)
        if hits > 1:
            return f"Reviews changed {hits} words {change}, and {word} may be another."
        if gap > -math.log(2):
            return f"For {word} here, the model is torn between {before} and {after}."
        return f"The model leans to {before} for {word}, with {after} as the alternative."

    def _name(self, number: int) -> str:
        return self._scores.types[number - 1] if number else "no entity"

    def _count(self, among: NDArray[np.bool_] | bool, old: int, new: int) -> tuple[int, int]:
        """Of the reviewed words that had the type `old`: how many got `new`, and the total."""
        seen = among & (self._given == old)
        return int((seen & (self._true == new)).sum()), int(seen.sum())


def _share(hits: int, seen: int, noun: str) -> str:
    return f"{hits} of {seen} {noun}{'s' if seen > 1 else ''}"
