"""Fetching from Label Studio: a project's labels, and the verdicts on pushed items."""

from collections import Counter
from dataclasses import dataclass, field
from uuid import uuid4

from django.db import transaction

from annotator.label_studio.access import one_at_a_time, stand_in
from annotator.label_studio.server import Server, Task
from annotator.label_studio.tasks import tasks_by_key
from annotator.models import Change, LabelStudioLink, Project, PushedItem, SplitName
from annotator.services import labels, leases, skips, verdicts
from annotator.services.importing import ImportReport, import_utterances
from mlcore.corpus.formats import Options, read_utterances
from mlcore.corpus.formats.label_studio import annotation_spans, annotator_of, submitted_annotations
from mlcore.corpus.spans import Spans, describe_spans
from mlcore.errors import InputError
from mlcore.progress import Progress, silent


def pull_labels(
    server: Server,
    remote_id: int,
    slug: str,
    split: str = SplitName.TRAIN,
    *,
    text_column: str = "",
    ignore_ids: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    """The same as importing that project's JSON export."""
    with server.export(remote_id) as path:
        options = Options("label-studio", "utf-8", text_column)
        file = read_utterances(path, options, name=f"Label Studio project {remote_id}")
        return import_utterances(slug, file, split, ignore_ids=ignore_ids, progress=progress)


@dataclass
class VerdictReport:
    counts: Counter[str] = field(default_factory=Counter)
    # Answers that were not stored, each with its task and the cause.
    conflicts: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        outcomes = ("stored", "known already", "skipped", "waiting")
        counts = ", ".join(f"{self.counts[outcome]:,} {outcome}" for outcome in outcomes)
        return "\n".join(
            [f"Verdicts: {counts}, {len(self.conflicts):,} not stored.", *self.conflicts]
        )


def pull_verdicts(server: Server, project: Project, progress: Progress = silent) -> VerdictReport:
    with one_at_a_time(project):
        link = LabelStudioLink.objects.filter(project=project, url=server.url).first()
        if link is None or link.remote_id is None:
            raise InputError(f"Nothing of {project.slug} has been pushed to {server.url}.")
        there, emails = tasks_by_key(server, link.remote_id), server.emails()
        report = VerdictReport()
        related = ("item__utterance", "item__queue__project")
        all_pushed = list(link.pushed.select_related(*related).order_by("pk"))
        for done, pushed in enumerate(all_pushed):
            progress(done / len(all_pushed), "Storing the verdicts")
            if tasks := there.get(str(pushed.key)):
                try:
                    report.counts[_pull_one(pushed, tasks, emails)] += 1
                except InputError as error:
                    where = f"task {tasks[0]['id']}, position {pushed.item.utterance.position}"
                    report.conflicts.append(f"  {where}: {error}")
    return report


def _pull_one(pushed: PushedItem, tasks: list[Task], emails: dict[str, str]) -> str:
    item, text = pushed.item, pushed.item.utterance.text
    given = [annotation for task in tasks for annotation in task["annotations"]]
    annotations = submitted_annotations({"annotations": given})
    if not annotations:
        if given:
            skips.skip(item, stand_in())
        return "skipped" if given else "waiting"
    if any(task["data"].get("text") != text for task in tasks):
        raise InputError("Its text was edited in Label Studio, so the offsets cannot be trusted.")
    chosen = annotations[-1]
    spans = annotation_spans(text, chosen)
    newest_of_each = {annotator_of(annotation): annotation for annotation in annotations}
    if not chosen.get("ground_truth") and any(
        annotation_spans(text, other) != spans for other in newest_of_each.values()
    ):
        raise InputError("Its annotators disagree. Correct or delete one of the annotations.")
    if spans == pushed.answer:
        return "known already"
    try:
        return _store(pushed, spans, emails.get(annotator_of(chosen), annotator_of(chosen)))
    except verdicts.ConflictError:
        here, there = (
            describe_spans(text, one) or "no entities"
            for one in (item.utterance.spans or (), spans)
        )
        raise InputError(
            f"Changed on both sides. Tagmend keeps {here}; Label Studio has {there}."
        ) from None


def _store(pushed: PushedItem, spans: Spans, email: str) -> str:
    """The verdict and our note of it are one transaction, so an interruption loses neither."""
    item, user = pushed.item, stand_in(email)
    with transaction.atomic(), labels.locked(item.queue.project):
        item.utterance.refresh_from_db()
        agreed = item.utterance.spans == spans and item.utterance.status in labels.READ_BY_A_PERSON
        if not agreed:
            verdicts.record(
                item,
                user,
                spans,
                revision=pushed.revision_id,
                key=uuid4(),
                reason=Change.Reason.SYNC,
            )
        pushed.answer, pushed.revision = spans, leases.revision_to_judge(item)
        pushed.save()
    return "known already" if agreed else "stored"
