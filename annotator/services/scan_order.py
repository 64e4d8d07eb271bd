"""A scan's ranker, told of everything that has happened to the split since the scan."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from annotator.models import Scan, Split, Status, Utterance
from mlcore.corpus.spans import Spans
from mlcore.detect.ranker import Finding, Ranker

# In the scan's folder: the row id of each scanned utterance.
UTTERANCE_IDS = "utterance_ids.npy"
READ_BY_A_PERSON = (Status.CONFIRMED, Status.CORRECTED)


@dataclass(frozen=True)
class Suspects:
    # By the utterance's row id, likeliest error first.
    findings: dict[int, Finding]
    remaining: int
    # The split's version that this ranking knows of.
    version: int


class ScanOrder:
    """It holds nothing that the database lacks. Keeping it open only saves time."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self._ranker = Ranker(scan.folder, scan.types, scan.threshold)
        self._ids = np.load(scan.folder / UTTERANCE_IDS)
        self._index = {pk: index for index, pk in enumerate(self._ids.tolist())}
        self._verdicts: dict[int, Spans] = {}
        # Utterances that the scores no longer describe, and that are no verdicts either.
        self._outdated: set[int] = set()
        self._version = scan.snapshot.number
        self._split_size: int | None = None

    def suits(self, scan: Scan | None) -> bool:
        facets = ("folder", "types", "threshold")
        return all(getattr(scan, name, None) == getattr(self.scan, name) for name in facets)

    def top(self, limit: int, without: Iterable[int] = ()) -> Suspects:
        """`without` and the findings name utterances by row id."""
        self._catch_up()
        skip = self._outdated.union(self._index[pk] for pk in without if pk in self._index)
        ranking = self._ranker.rank(self._verdicts, skip, limit)
        findings = {int(self._ids[finding.index]): finding for finding in ranking.findings}
        return Suspects(findings, ranking.remaining, self._version)

    def not_queued(self, ids: Iterable[int]) -> list[int]:
        return [pk for pk in ids if not self._is_queued(self._index[pk])]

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
        rows = utterances.values_list("pk", "split", "status", "spans")
        for pk, split_id, status, spans in rows.iterator():
            if (index := self._index.get(pk)) is None:
                continue
            self._verdicts.pop(index, None)
            self._outdated.discard(index)
            if split_id != self.scan.split_id:
                self._outdated.add(index)
            elif status in READ_BY_A_PERSON:
                self._verdicts[index] = spans or ()
            elif status != Status.UNREVIEWED or spans != self._ranker.given_spans(index):
                self._outdated.add(index)
