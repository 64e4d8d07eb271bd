"""A scan's ranker, told of everything that has happened to the split since the scan."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import QuerySet
from more_itertools import chunked
from numpy.typing import NDArray

from annotator.models import Scan, Split, Status, Utterance
from annotator.services.labels import READ_BY_A_PERSON
from mlcore.corpus.spans import Spans
from mlcore.detect.scores import Scores

if TYPE_CHECKING:
    from mlcore.detect.ranker import Finding

# In the scan's folder: the row id of each scanned utterance.
UTTERANCE_IDS = "utterance_ids.npy"
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Suspects:
    # By the utterance's row id, likeliest error first.
    findings: dict[int, "Finding"]
    remaining: int
    # The split's version that this ranking knows of.
    version: int


def narrowed(scan: Scan, ids: Sequence[int]) -> tuple[list[int], int]:
    """Those of `ids` that the scan's types and threshold leave out, and how many they let in."""
    covered = Scores(scan.folder).queued(scan.types, scan.threshold)
    queued = np.load(scan.folder / UTTERANCE_IDS)[covered]
    settled = list(scan.split.settled.values_list("pk", flat=True))
    left_out = np.array(ids, dtype=np.int64)[~np.isin(ids, queued)]
    return left_out.tolist(), int(np.count_nonzero(~np.isin(queued, settled)))


class ScanOrder:
    """It holds nothing that the database lacks. Keeping it open only saves time."""

    def __init__(self, scan: Scan) -> None:
        from mlcore.detect.ranker import Ranker  # Imports scipy, which `narrowed` does not need.

        self.scan = scan
        self._ranker = Ranker(scan.folder, scan.types, scan.threshold)
        self._ids = np.load(scan.folder / UTTERANCE_IDS)
        self._by_id = np.argsort(self._ids)
        self._verdicts: dict[int, Spans] = {}
        # Utterances that the scores no longer describe, and that are no verdicts either.
        self._outdated: set[int] = set()
        self._version = scan.snapshot.number
        self._split_size: int | None = None

    def suits(self, scan: Scan | None) -> bool:
        facets = ("folder", "types", "threshold")
        return all(getattr(scan, name, None) == getattr(self.scan, name) for name in facets)

    def top(self, limit: int, without: Sequence[int] = (), held: Sequence[int] = ()) -> Suspects:
        """Utterances go by row id. The `held` ones are no findings, but count as remaining."""
        self._catch_up()
        indexes = self._indexes([*without, *held])
        skip = self._outdated.union(indexes[indexes >= 0].tolist())
        ranking = self._ranker.rank(self._verdicts, skip, limit)
        findings = {int(self._ids[finding.index]): finding for finding in ranking.findings}
        remaining = ranking.remaining + len(held) - len(self.not_queued(held))
        return Suspects(findings, remaining, self._version)

    def not_queued(self, ids: Sequence[int]) -> list[int]:
        indexes = self._indexes(ids).tolist()
        return [pk for pk, index in zip(ids, indexes, strict=True) if not self._is_queued(index)]

    def _indexes(self, ids: Sequence[int]) -> NDArray[np.int64]:
        """Each utterance's place in the scan, or -1."""
        nearest = self._by_id.take(np.searchsorted(self._ids, ids, sorter=self._by_id), mode="clip")
        return np.where(self._ids[nearest] == ids, nearest, -1)

    def _is_queued(self, index: int) -> bool:
        gone = index in self._verdicts or index in self._outdated
        return not gone and self._ranker.covers(index)

    def _catch_up(self) -> None:
        split = Split.objects.get(pk=self.scan.split_id)
        if split.size != self._split_size:
            self._start_over(split)
        # A change that lands meanwhile is read again next time, which does no harm.
        self._note(
            Utterance.objects.filter(
                change__project=split.project_id, change__number__gt=self._version
            )
        )
        self._version, self._split_size = split.version, split.size

    def _start_over(self, split: Split) -> None:
        """Utterances may have been held out or erased."""
        present = np.fromiter(split.utterances.values_list("pk", flat=True), dtype=np.int64)
        self._outdated = set(np.flatnonzero(~np.isin(self._ids, present)).tolist())
        self._verdicts, self._version = {}, self.scan.snapshot.number
        self._note(split.settled)

    def _note(self, utterances: QuerySet[Utterance]) -> None:
        rows = utterances.values_list("pk", "split", "status", "spans").iterator()
        for chunk in chunked(rows, _ROWS_AT_ONCE):
            indexes = self._indexes([row[0] for row in chunk]).tolist()
            for index, (_, split_id, status, spans) in zip(indexes, chunk, strict=True):
                if index >= 0:
                    self._note_one(index, split_id, status, spans)

    def _note_one(self, index: int, split_id: int, status: str, spans: Spans | None) -> None:
        self._verdicts.pop(index, None)
        self._outdated.discard(index)
        if split_id != self.scan.split_id:
            self._outdated.add(index)
        elif status in READ_BY_A_PERSON:
            self._verdicts[index] = spans or ()
        elif status != Status.UNREVIEWED or spans != self._ranker.given_spans(index):
            self._outdated.add(index)
