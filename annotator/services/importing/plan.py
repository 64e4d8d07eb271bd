"""Comparing a delivery with what the split holds. Nothing here writes."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from more_itertools import chunked

from annotator.models import Change, Project, Revision, Split, SplitName, Status, Utterance
from annotator.services.importing.delivery import Delivery, Row, Spool
from annotator.services.importing.report import ImportReport
from annotator.services.rows import BATCH
from mlcore.corpus.deliveries import NEW, Fingerprints, Matching, respellings, text_fingerprint
from mlcore.corpus.limits import MAX_TYPES
from mlcore.corpus.spans import Span, carry_spans
from mlcore.errors import InputError
from mlcore.progress import Progress, portion

_OTHER_SIDE: dict[str, str] = {SplitName.TRAIN: SplitName.TEST, SplitName.TEST: SplitName.TRAIN}
_DETAILS = ("speaker", "annotator", "extra")
_STEP = "Comparing with the stored utterances"


class Plan:
    def __init__(self, delivery: Delivery, report: ImportReport, updates: Spool) -> None:
        self.delivery, self.report = delivery, report
        # Rows of an utterance's id, line, position, text, new spans or None, new details or None.
        self.updates = updates
        self.size = 0
        self.matches = array("i", [NEW]) * len(delivery.fingerprints)
        # The row ids of the split's documents by name, and of those that the delivery adds to.
        self.known_documents: dict[str, int] = {}
        self.continued_documents: dict[str, int] = {}

    def make(self, project: Project | None, use_ids: bool, progress: Progress) -> None:
        report = self.report
        self._settle_types(project.entity_types if project else [])
        if project:
            splits = {split.name: split for split in project.splits.all()}
            held_out = self._compare(splits[report.split], use_ids, progress)
            if report.split in _OTHER_SIDE:
                self._count_shared_texts(splits[_OTHER_SIDE[report.split]], held_out)
        report.added = self.matches.count(NEW)
        report.notes["utterances not labelled yet"] = self.delivery.unlabelled

    @property
    def changes_anything(self) -> bool:
        return bool(self.report.added or self.report.updated)

    def new_rows(self) -> Iterator[Row]:
        return (row for row, match in zip(self.delivery, self.matches, strict=True) if match == NEW)

    def _settle_types(self, known: list[str]) -> None:
        delivery = self.delivery
        delivery.respellings = respellings(delivery.types, known)
        for given, usual in delivery.respellings.items():
            self.report.notes[f"spans of the type {given}, read as {usual}"] = delivery.types[given]
        self.report.new_types = sorted(
            delivery.types.keys() - delivery.respellings.keys() - {*known}
        )
        if self.report.new_types and len(known) + len(self.report.new_types) > MAX_TYPES:
            raise InputError(
                f"{self.report.name}: with its new entity types the project would have over "
                f"{MAX_TYPES}; merge some types first"
            )

    def _compare(self, split: Split, use_ids: bool, progress: Progress) -> set[int]:
        """Returns the delivered utterances that were here once, and are held out for testing."""
        self.size = split.size
        if not split.size:
            return set()
        known, row_ids, document_ids = Fingerprints(), array("q"), array("q")
        fields = ("pk", "text", "external_id", "document__name", "document")
        rows = chain(_values(split.utterances, *fields), _values(_held_out(split), *fields))
        for pk, text, name, document, document_id in rows:
            if not len(known) % BATCH:
                progress(0.3 * min(1, len(known) / split.size), _STEP)
            known.add(text, name, document or "")
            row_ids.append(pk)
            document_ids.append(document_id or 0)
            if document:
                self.known_documents[document] = document_id
        matching = Matching(known, self.delivery.fingerprints, use_ids)
        self._refuse(set(matching.clashes))
        self.matches = matching.matches
        for name, indexes in self.delivery.fingerprints.documents.items():
            match = max(self.matches[index] for index in indexes)
            if name and match != NEW and document_ids[match]:
                self.continued_documents[name] = document_ids[match]
        self._compare_known(split, row_ids, portion(progress, 0.3, 1))
        here = split.utterances.count()
        held_out = {index for index, match in enumerate(self.matches) if match >= here}
        self.report.notes["utterances held out for testing, and left as they are"] = len(held_out)
        return held_out

    def _compare_known(self, split: Split, row_ids: Sequence[int], progress: Progress) -> None:
        pairs = zip(self.delivery, self.matches, strict=True)
        same_format = split.layout.get("format") == self.delivery.layout.get("format")
        known = ((row, row_ids[match]) for row, match in pairs if match != NEW)
        count = len(self.matches) - self.matches.count(NEW)
        for number, batch in enumerate(chunked(known, BATCH) if count else ()):
            progress(number * BATCH / count, _STEP)
            stored = Utterance.objects.filter(pk__in=[pk for _, pk in batch]).values(
                "pk", "split", "position", "text", "tokens", "spans", "status", *_DETAILS
            )
            by_id = {values["pk"]: values for values in stored if values["split"] == split.pk}
            for row, pk in batch:
                if pk in by_id:
                    self._compare_one(row, by_id[pk], same_format)

    def _count_shared_texts(self, other: Split, held_out: set[int]) -> None:
        if other.size:
            texts = self.delivery.fingerprints.texts
            others = (text_fingerprint(text) for (text,) in _values(other.utterances, "text"))
            shared = set(texts).intersection(others)
            self.report.in_train_and_test = sum(
                text in shared and index not in held_out for index, text in enumerate(texts)
            )

    def _compare_one(self, row: Row, stored: Any, same_format: bool) -> None:
        report, text = self.report, stored["text"]
        spans = details = None
        if same_format and (row.text, row.tokens) == (text, stored["tokens"]):
            delivered = [getattr(row, name) or stored[name] for name in _DETAILS]
            details = delivered if delivered != [stored[name] for name in _DETAILS] else None
        if row.spans is not None:
            spans = carry_spans(row.text, [Span(*span) for span in row.spans], text)
        disagrees = spans not in (None, stored["spans"]) and stored["status"] != Status.UNREVIEWED
        if disagrees:
            report.disagree(row.line, stored["position"], text, spans or (), stored["spans"] or ())
        if disagrees or spans == stored["spans"]:
            spans = None
        if spans is not None or details:
            report.updated += 1
            self.updates.add((stored["pk"], row.line, stored["position"], text, spans, details))
        else:
            report.unchanged += 1

    def _refuse(self, clashes: set[int]) -> None:
        if not clashes:
            return
        rows = (row for index, row in enumerate(self.delivery) if index in clashes)
        problems = [
            f"{self.report.name}, line {row.line}: the id {row.id!r} is known, with another text"
            for row in islice(rows, 10)
        ]
        advice = (
            "Text never changes after import. If the ids only number the rows, give --ignore-ids."
        )
        raise InputError("\n".join([*problems, advice]))


def _held_out(split: Split) -> QuerySet[Utterance]:
    """What a hold-out moved to the test split, which was empty until then."""
    hold_out = split.project.changes.filter(reason=Change.Reason.HOLD_OUT).last()
    if split.name != SplitName.TRAIN or hold_out is None:
        return Utterance.objects.none()
    earlier = Revision.objects.filter(utterance=OuterRef("pk"), change__number__lt=hold_out.number)
    return split.project.splits.get(name=SplitName.TEST).utterances.filter(Exists(earlier))


def _values(utterances: QuerySet[Utterance], *fields: str) -> Iterator[tuple[Any, ...]]:
    return utterances.order_by("position").values_list(*fields).iterator(BATCH)
