"""Writing a delivery. New rows go in batches beyond the split's size, where nobody sees them;
one short transaction then publishes them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import orjson
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from filelock import FileLock
from more_itertools import chunked

from annotator.models import Change, Document, Mention, Project, Revision, Split, Status, Utterance
from annotator.services import labels
from annotator.services.importing.delivery import Row
from annotator.services.importing.plan import Plan
from annotator.services.importing.report import ImportReport
from annotator.services.rows import BATCH, insert
from mlcore.corpus.formats import merge_layouts
from mlcore.corpus.formats.names import is_numbered_document, numbered_document
from mlcore.corpus.spans import Span
from mlcore.errors import InputError
from mlcore.progress import Progress

_UTTERANCE_COLUMNS = (
    "split_id position document_id external_id text tokens speaker annotator extra "
    "change_id spans status"
)
_UNREVIEWED = Status.UNREVIEWED.value


@contextmanager
def exclusive() -> Iterator[None]:
    """While this is held, no import writes and no split has rows beyond its size.

    The lock ends with the process that holds it, so a killed import blocks nobody.
    """
    settings.ARTEFACTS.mkdir(parents=True, exist_ok=True)
    with FileLock(settings.ARTEFACTS / "import.lock"):
        for change in Change.objects.filter(number=None):
            _discard(change)
        yield


def _discard(change: Change) -> None:
    """Remove what an import that never finished has left."""
    while ids := list(Utterance.objects.filter(change=change).values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            Utterance.objects.filter(pk__in=ids).only("pk").delete()
    Document.objects.filter(project=change.project_id, utterances=None).delete()
    change.delete()


def stage(
    project: Project, plan: Plan, author: User | None, progress: Progress
) -> Callable[[], ImportReport]:
    """Write the new rows, and return the function that publishes the delivery."""
    split = project.splits.get(name=plan.report.split)
    change = Change.objects.create(project=project, reason=Change.Reason.IMPORT, author=author)
    documents = _Documents(project, plan)
    for number, batch in enumerate(chunked(plan.new_rows(), BATCH)):
        progress(number * BATCH / plan.report.added, "Storing the utterances")
        _append(split, change, plan.size + number * BATCH, batch, documents.ids_for(batch))
    return partial(_publish, project, split, change, plan)


def _publish(project: Project, split: Split, change: Change, plan: Plan) -> ImportReport:
    with labels.locked(project):
        split.refresh_from_db()
        if split.size != plan.size:
            raise InputError("The split changed during the import. Nothing was stored; try again.")
        labels.publish(change, [split.pk])
        _update(split, change, plan)
        split.size += plan.report.added
        split.layout = merge_layouts(split.layout, plan.delivery.layout)
        split.save(update_fields=["size", "layout"])
        project.entity_types = list(dict.fromkeys(project.entity_types + plan.report.new_types))
        project.save(update_fields=["entity_types"])
    return plan.report


class _Documents:
    """Finds or creates the documents of new rows. Those without a name are numbered on."""

    def __init__(self, project: Project, plan: Plan) -> None:
        self.project = project
        known = plan.known_documents
        named = {name: pk for name, pk in known.items() if not is_numbered_document(name)}
        self.ids: dict[str, int | None] = {"": None, **named, **plan.continued_documents}
        self.free_names = (name for name in map(numbered_document, count(1)) if name not in known)
        self.renumber = any(map(is_numbered_document, known))

    def ids_for(self, rows: Sequence[Row]) -> list[int | None]:
        new = list(dict.fromkeys(row.document for row in rows if row.document not in self.ids))
        created = Document.objects.bulk_create(
            Document(project=self.project, name=self._stored_name(name)) for name in new
        )
        self.ids |= {name: document.pk for name, document in zip(new, created, strict=True)}
        return [self.ids[row.document] for row in rows]

    def _stored_name(self, name: str) -> str:
        return next(self.free_names) if self.renumber and is_numbered_document(name) else name


def _append(
    split: Split, change: Change, start: int, rows: Sequence[Row], documents: Sequence[int | None]
) -> None:
    split_id, change_id = split.pk, change.pk
    values = [
        (
            split_id, position, document, row.id, row.text, _json(row.tokens), row.speaker,
            row.annotator, _json(row.extra), change_id, _json(row.spans), _UNREVIEWED,
        )
        for position, row, document in zip(count(start), rows, documents, strict=False)
    ]  # fmt: skip
    written = Utterance.objects.filter(split=split, position__gte=start).order_by("position")
    with transaction.atomic():
        insert(Utterance, _UTTERANCE_COLUMNS.split(), values)
        ids = written.values_list("pk", flat=True)
        _add_labels(change, split, [(pk, r.text, r.spans) for pk, r in zip(ids, rows, strict=True)])


def _update(split: Split, change: Change, plan: Plan) -> None:
    table, report = Utterance._meta.db_table, plan.report
    for batch in chunked(plan.updates, BATCH):
        # A verdict may have come in since the delivery was compared.
        settled = split.settled.filter(pk__in=[update[0] for update in batch])
        verdicts = dict(settled.values_list("pk", "spans"))
        relabelled, described = [], []
        for pk, line, position, text, spans, details in batch:
            if details:
                described.append((*details[:2], _json(details[2]), pk))
            if spans is not None and pk not in verdicts:
                relabelled.append((pk, text, spans))
            elif spans is not None and (given := tuple(Span(*s) for s in spans)) != verdicts[pk]:
                report.disagree(line, position, text, given, verdicts[pk] or ())
        Mention.objects.filter(utterance__in=[pk for pk, _, _ in relabelled]).delete()
        _add_labels(change, split, relabelled)
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {table} SET spans = %s, change_id = %s WHERE id = %s",
                [(_json(spans), change.pk, pk) for pk, _, spans in relabelled],
            )
            cursor.executemany(
                f"UPDATE {table} SET speaker = %s, annotator = %s, extra = %s WHERE id = %s",
                described,
            )


def _add_labels(change: Change, split: Split, rows: Sequence[tuple[int, str, Any]]) -> None:
    change_id, split_id = change.pk, split.pk
    revisions = [(pk, change_id, _json(spans), _UNREVIEWED) for pk, _, spans in rows]
    insert(Revision, ["utterance_id", "change_id", "spans", "status"], revisions)
    mentions = [
        (split_id, pk, labels.phrase_key(text[start:end]), label)
        for pk, text, spans in rows
        for start, end, label in spans or ()
    ]
    insert(Mention, ["split_id", "utterance_id", "phrase", "label"], mentions)


def _json(value: Any) -> str | None:
    return None if value is None else orjson.dumps(value).decode()
