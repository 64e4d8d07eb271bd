"""A simulated review, stored in bulk: one verdict at a time, the set-up would take minutes."""

from django.db import connection

from annotator.models import Change, Queue, ReviewItem, Revision, Utterance, Verdict
from annotator.services import labels
from annotator.services.progress import audits, samples
from benchmarks.interfaces.table import PAPER_SIZE
from mlcore.corpus.spans import Span

# The paper's 3,000 verdicts on 55,522 utterances.
_REVIEWED_SHARE = 3000 / PAPER_SIZE
_BATCH = 500


def simulate(project, ranked, users, rng):
    """Returns the ids of the utterances that were reviewed in the ranked queue.

    A complete audit comes before all other verdicts, which is its slowest case. A tenth of those
    have a second opinion.
    """
    split = ranked.split
    audits.start(project, min(audits.DEFAULT_SIZE, split.size // 20))
    _judge(list(audits.newest(project).audit.queue.items.all()), 0.05, users, rng)

    ranked.items.all().delete()
    unread = list(samples.unread(split).values_list("pk", flat=True))
    chosen = rng.sample(unread, round(split.size * _REVIEWED_SHARE))
    first = [ReviewItem(queue=ranked, utterance_id=pk, rank=0) for pk in chosen]
    _judge(ReviewItem.objects.bulk_create(first), 0.5, users, rng)

    queue = project.queues.create(split=split, kind=Queue.Kind.SECOND_OPINION)
    second = [ReviewItem(queue=queue, utterance=i.utterance, source=i, rank=0) for i in first[::10]]
    _judge(ReviewItem.objects.bulk_create(second), 0.5, users, rng)
    return chosen


def _judge(items, share_wrong, users, rng):
    queue = items[0].queue
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        rows = Utterance.objects.in_bulk([item.utterance_id for item in batch])
        seen = dict(labels.history(rows).values_list("utterance", "pk"))
        verdicts = []
        for item in batch:
            item.utterance, is_wrong = rows[item.utterance_id], rng.random() < share_wrong
            spans = item.utterance.spans
            verdicts.append(
                Verdict(
                    item=item,
                    annotator=rng.choice(users),
                    revision_id=seen[item.utterance_id],
                    spans=_corrected(item.utterance, queue.project) if is_wrong else spans,
                    is_correction=is_wrong,
                )
            )
        if queue.kind != Queue.Kind.SECOND_OPINION:
            _relabel(queue, verdicts)
        Verdict.objects.bulk_create(verdicts)
    queue.items.update(is_open=False)


def _corrected(utterance, project):
    if utterance.spans:
        return utterance.spans[1:]
    return (Span(0, len(utterance.text.split()[0]), project.entity_types[0]),)


def _relabel(queue, verdicts):
    """Each verdict ends up with a change of its own, as at the desk."""
    project, answers = queue.project, {v.item.utterance: v.spans for v in verdicts}
    joint = labels.relabel(project, answers, reason=Change.Reason.VERDICT, author=None)
    for number, verdict in enumerate(verdicts, joint.number + 1):
        verdict.change = Change(
            project=project, number=number, reason=joint.reason, author=verdict.annotator
        )
    *earlier, last = (verdict.change for verdict in verdicts)
    with labels.locked(project):
        Change.objects.bulk_create(earlier)
        project.version = last.number - 1
        labels.publish(last, [queue.split_id])
        moves = [(verdict.change.pk, verdict.item.utterance_id) for verdict in verdicts]
        with connection.cursor() as cursor:
            for table, key in [(Utterance, "id"), (Revision, "utterance_id")]:
                cursor.executemany(
                    f"UPDATE {table._meta.db_table} SET change_id = %s "
                    f"WHERE {key} = %s AND change_id = {joint.pk}",
                    moves,
                )
