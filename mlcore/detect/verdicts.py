"""Verdicts, as the true tags of a scan's candidates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlcore.corpus.spans import Spans
from mlcore.corpus.tags import spans_to_tags
from mlcore.detect.scores import Scores
from mlcore.detect.words import Ints


@dataclass(frozen=True)
class Reviewed:
    rows: Ints
    true_tags: Ints


class VerdictReader:
    """Remembers each verdict's tags, since all but a few are the same from one call to the next."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._tag_ids = {tag: number for number, tag in enumerate(scores.tags)}
        self._spans: dict[int, Spans] = {}
        self._true_tags = np.zeros(len(scores.given), dtype=np.int32)

    def __call__(self, verdicts: Mapping[int, Spans]) -> Reviewed:
        scores = self._scores
        for index, spans in verdicts.items():
            if self._spans.get(index) != spans:
                self._spans[index] = spans
                own = slice(scores.offsets[index], scores.offsets[index + 1])
                # A type that is newer than the scan counts as no entity.
                tags = spans_to_tags(scores.bounds(own), spans)
                self._true_tags[own] = [self._tag_ids.get(tag, 0) for tag in tags]
        rows = scores.rows_of(np.array(sorted(verdicts), dtype=np.int32))
        return Reviewed(rows, self._true_tags[rows])
