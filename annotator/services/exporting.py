"""Exporting a split's labels, now or at a snapshot, and the list of changes to them."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

import orjson
from django.db.models import Count
from more_itertools import constrained_batches

from annotator.models import Project, Revision, Split
from annotator.services import labels, snapshots
from annotator.services.rows import BATCH
from mlcore.corpus.cells import write_rows
from mlcore.corpus.formats import Layout, format_named, write_utterances
from mlcore.corpus.formats.recognise import SUFFIXES
from mlcore.corpus.spans import describe_spans, spans_to_dicts
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

CONTENTS = ("current", "original", "changes")
_CHANGE_FIELDS = ["position", "id", "text", "before", "after", "who", "when", "why", "snapshot"]
_CHUNK_CHARACTERS = 1 << 16


class Export(NamedTuple):
    file_name: str
    chunks: Iterator[bytes]


def export(
    project: Project,
    split_name: str,
    format: str = "",
    *,
    content: str = "current",
    snapshot: int | None = None,
    file_name: str = "",
    progress: Progress = silent,
) -> Export:
    """Without a format, the one that `file_name` ends in, or else that of the imported file."""
    split, number = _split_at(project, split_name, snapshot)
    suffix = PurePath(file_name).suffix.lower()
    if content == "changes":
        format = format or SUFFIXES.get(suffix, "csv")
        pieces = _write_changes(_changes(split, _ranges(split, progress), number), format)
    else:
        layout = Layout(**split.layout)
        format = format or _default_format(layout, suffix)
        utterances = (
            utterance
            for positions in _ranges(split, progress)
            for _, _, utterance in snapshots.read(
                split, number, original=content == "original", positions=positions
            )
        )
        pieces = write_utterances(utterances, format, layout)
    name = f"{project.slug}-{split.name}-{content}{format_named(format).suffix}"
    return Export(name, _encoded(pieces))


def _default_format(layout: Layout, suffix: str) -> str:
    # Plain text has no room for labels.
    imported = "jsonl" if layout.format in ("", "text") else layout.format
    return imported if format_named(imported).suffix == suffix else SUFFIXES.get(suffix, imported)


def _write_changes(changes: Iterator[dict[str, Any]], format: str) -> Iterator[str]:
    if format == "jsonl":
        records = (_labels_as(change, lambda _, spans: spans_to_dicts(spans)) for change in changes)
        return (orjson.dumps(record).decode() + "\n" for record in records)
    if format != "csv":
        raise InputError("The list of changes comes as csv or jsonl.")
    rows = (list(map(str, _labels_as(change, describe_spans).values())) for change in changes)
    # The byte order mark tells a spreadsheet that the file is UTF-8.
    return chain("\ufeff", write_rows(chain([_CHANGE_FIELDS], rows)))


def _split_at(project: Project, split_name: str, snapshot: int | None) -> tuple[Split, int]:
    # In this order: rows of an import that ends in between are newer than the number, and left out.
    project.refresh_from_db(fields=["version"])
    split = project.splits.get(name=split_name)
    if not split.size:
        filled = ", ".join(project.splits.filter(size__gt=0).values_list("name", flat=True))
        raise InputError(f"The {split_name} split is empty. With utterances: {filled or 'none'}.")
    if snapshot is not None and not 1 <= snapshot <= project.version:
        raise InputError(f"There is no snapshot {snapshot}. They run from 1 to {project.version}.")
    return split, snapshot or project.version


def _ranges(split: Split, progress: Progress) -> Iterator[range]:
    """No query covers the whole split, so that a download of any size starts at once."""
    for start in range(0, split.size, BATCH):
        progress(start / split.size, "Writing the file")
        yield range(start, start + BATCH)


def _changes(split: Split, ranges: Iterable[range], number: int) -> Iterator[dict[str, Any]]:
    """Each revision that changed an utterance's labels, by position and then by time."""
    for positions in ranges:
        revisions = Revision.objects.filter(
            utterance__split=split, utterance__position__range=(positions[0], positions[-1])
        )
        revised = revisions.values("utterance").annotate(n=Count("*")).filter(n__gt=1)
        batch = list(revised.values_list("utterance", flat=True))
        rows = (
            labels.history(batch)
            .filter(change__number__lte=number)
            .order_by("utterance__position", "change__number")
            .values_list(
                "utterance__position", "utterance__external_id", "utterance__text", "spans",
                "change__author__username", "change__created_at", "change__reason",
                "change__number",
            )
        )  # fmt: skip
        for utterance, history in groupby(rows, key=lambda row: row[:3]):
            for earlier, (*_, spans, who, when, why, snapshot) in pairwise(history):
                if spans != earlier[3]:
                    time = when.isoformat(timespec="seconds")
                    values = (*utterance, earlier[3], spans, who or "", time, why, snapshot)
                    yield dict(zip(_CHANGE_FIELDS, values, strict=True))


def _labels_as(change: dict[str, Any], show: Any) -> dict[str, Any]:
    return change | {side: show(change["text"], change[side] or ()) for side in ("before", "after")}


def _encoded(pieces: Iterator[str]) -> Iterator[bytes]:
    # A server sends the headers with the first bytes, so these do not wait for more.
    yield next(pieces, "").encode()
    for chunk in constrained_batches(pieces, _CHUNK_CHARACTERS, strict=False):
        yield "".join(chunk).encode()
