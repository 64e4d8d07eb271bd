"""Reading a split's labels as they stood at one moment."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery

from annotator.models import Change, Project, Revision, Snapshot, Split, Utterance
from annotator.services.labels import history
from annotator.services.rows import BATCH
from mlcore.corpus import utterance as central


def take(project: Project) -> Snapshot:
    project.refresh_from_db(fields=["version", "entity_types"])
    return Snapshot.objects.get_or_create(project=project, number=project.version)[0]


def imports_into(split: Split) -> QuerySet[Change]:
    # An import writes to one split, so any one of its revisions names it. Asked whether one
    # exists in the split, SQLite would walk the whole split for each change.
    written = Revision.objects.filter(change=OuterRef("pk")).values("utterance__split")[:1]
    imports = Change.objects.filter(project=split.project_id, reason=Change.Reason.IMPORT)
    return imports.alias(split=Subquery(written)).filter(split=split.pk)


def read(
    split: Split, number: int, *, original: bool = False, positions: range | None = None
) -> Iterator[tuple[int, str, central.Utterance]]:
    """Stream each utterance's row id, status and content, as of the change `number`.

    With `original`, the labels are the newest imported ones.
    """
    wanted = range(split.size) if positions is None else positions
    end = min(wanted.stop, split.size)
    for start in range(wanted.start, end, BATCH):
        places = (start, min(start + BATCH, end) - 1)
        chunk = Utterance.objects.filter(split=split, position__range=places).order_by("position")
        rows = list(
            chunk.values_list(
                "pk", "change__number", "change__reason", "status", "spans",
                "text", "tokens", "external_id", "document__name", "speaker", "annotator", "extra",
            )
        )  # fmt: skip
        outdated = {
            pk
            for pk, changed, reason, *_ in rows
            if changed is None or changed > number or (original and reason != Change.Reason.IMPORT)
        }
        revisions = history(outdated).filter(change__number__lte=number)
        if original:
            revisions = revisions.filter(change__reason=Change.Reason.IMPORT)
        earlier = {row[0]: row[1:] for row in revisions.values_list("utterance", "status", "spans")}
        for pk, _, _, status, spans, text, tokens, name, document, speaker, who, extra in rows:
            if pk in outdated:
                if pk not in earlier:
                    continue  # It was imported later.
                status, spans = earlier[pk]
            content = central.Utterance(
                text, spans, tokens, name, document or "", speaker, who, extra
            )
            yield pk, status, content


@dataclass(frozen=True)
class Labelled:
    """The labelled utterances of a split at a snapshot, as a stream that can be read again."""

    split: Split
    number: int
    original: bool = False

    def rows(self) -> Iterator[tuple[int, str, central.Utterance]]:
        rows = read(self.split, self.number, original=self.original)
        return (row for row in rows if row[2].spans is not None)

    def __iter__(self) -> Iterator[central.Utterance]:
        return (utterance for _, _, utterance in self.rows())
