import shutil

import numpy as np
import pytest

from annotator.models import Change, Job, Queue, Scan, Utterance
from annotator.services import labels, leases, ranking, scans, skips, snapshots, verdicts
from annotator.services.importing import import_utterances
from annotator.services.scan_order import UTTERANCE_IDS, ScanOrder
from mlcore.corpus.utterance import Utterance as Central
from mlcore.detect.ranker import Ranker
from tasks import reorder as reordering
from tasks import scan as scan_jobs
from tests.factories import TYPES, add_utterances, make_member, make_project
from tests.scans import CLEAN, NOISY, order, scanned
from tests.tiny_model import tiny_bert

pytestmark = pytest.mark.django_db


@pytest.fixture
def queue(monkeypatch):
    """A queue on the shared scan, with few rows."""
    monkeypatch.setattr(ranking, "FIRST_ITEMS", 60)
    monkeypatch.setattr(reordering, "_orders", {})
    project = make_project()
    import_utterances(project.slug, NOISY, "train")
    split = project.splits.get(name="train")
    scan = Scan.objects.create(
        project=project, split=split, snapshot=snapshots.take(project), method="fast", folds=3,
        settings={}, entity_types=TYPES, artefact="scan",
    )  # fmt: skip
    shutil.copytree(scanned(), scan.folder)
    ids = split.utterances.order_by("position").values_list("pk", flat=True)
    np.save(scan.folder / UTTERANCE_IDS, list(ids))
    opened = ScanOrder(scan)
    return ranking.open_queue(opened, opened.top(ranking.FIRST_ITEMS))


@pytest.fixture
def user(queue):
    return make_member(queue.project)


def waiting(queue):
    items = queue.items.filter(is_open=True).order_by("rank")
    return list(items.values_list("utterance__position", flat=True))


def judge(queue, user, count):
    given = []
    for _ in range(count):
        item = leases.next_item(queue, user)
        given.append(verdicts.record(item, user, CLEAN[item.utterance.position].spans))
    return given


def truth(given):
    return {verdict.item.utterance.position: verdict.spans for verdict in given}


def test_a_new_queue_holds_the_top_of_the_ranking(queue):
    findings = Ranker(scanned()).rank({}, limit=60).findings
    assert waiting(queue) == [finding.index for finding in findings]
    assert queue.remaining == len(NOISY)
    item, finding = queue.items.earliest("rank"), findings[0]
    assert (item.suspect, item.suggestion) == ((finding.suspect,), finding.suggestion)
    assert (item.error_kind, item.reason) == (finding.kind, finding.reason)
    assert not ranking.stale_queues()


def test_verdicts_reorder_the_queue(queue, user):
    before = waiting(queue)
    given = judge(queue, user, 10)
    assert list(ranking.stale_queues()) == [queue]
    reordering.reorder()
    assert waiting(queue)[:40] == order(Ranker(scanned()), truth(given), 40) != before[10:50]
    assert Queue.objects.get().remaining == len(NOISY) - 10
    assert not ranking.stale_queues()


def test_an_undone_verdict_is_forgotten(queue, user):
    before = waiting(queue)
    (verdict,) = judge(queue, user, 1)
    reordering.reorder()
    verdicts.undo(verdict)
    reordering.reorder()
    assert waiting(queue)[:40] == before[1:41]
    assert leases.next_item(queue, user) == verdict.item


def test_an_item_that_someone_holds_is_left_as_it_is(queue, user):
    held = leases.next_item(queue, make_member(queue.project, name="other"))
    judge(queue, user, 5)
    reordering.reorder()
    now = queue.items.get(pk=held.pk)
    assert (now.is_open, now.rank, now.chance) == (True, held.rank, held.chance)


def test_the_queue_never_runs_dry_without_a_worker(queue, user):
    assert len(truth(judge(queue, user, 65))) == 65


def test_an_utterance_that_was_mended_elsewhere_leaves_until_that_is_undone(queue, user):
    row = queue.items.earliest("rank").utterance
    imported = row.revisions.get()
    labels.relabel(queue.project, {row: ()}, reason=Change.Reason.BULK_FIX, author=user)
    reordering.reorder()
    assert row.position not in waiting(queue)
    labels.restore(queue.project, [imported], author=user)
    reordering.reorder()
    assert waiting(queue)[0] == row.position


def test_an_erased_utterance_leaves_the_ranking(queue, user):
    judge(queue, user, 1)
    reordering.reorder()
    Utterance.objects.filter(position=len(NOISY) - 1).delete()
    queue.project.splits.filter(name="train").update(size=len(NOISY) - 1)
    judge(queue, user, 1)
    reordering.reorder()
    assert Queue.objects.get().remaining == len(NOISY) - 3


def test_utterances_that_came_after_the_scan_are_ignored(queue):
    before = waiting(queue)
    add_utterances(queue.project, "train", ["ring [ana](PER)"])
    reordering.reorder()
    assert waiting(queue) == before


def test_narrowing_can_be_taken_back(queue, user):
    before = waiting(queue)
    skips.skip(leases.next_item(queue, user), user)
    scans.narrow(queue.scan, threshold=100)
    assert (waiting(queue), Queue.objects.get().remaining) == ([], 0)
    scans.narrow(queue.scan)
    assert Queue.objects.get().remaining == len(NOISY)
    reordering.reorder()
    assert waiting(queue)[: len(before)] == before


def test_narrowing_withdraws_items_at_once_and_leaves_the_ranking_for_later(
    queue, user, monkeypatch
):
    reviewed = truth(judge(queue, user, 3))
    wanted = order(Ranker(scanned(), ["ORG"], 0.0), reviewed)
    with monkeypatch.context() as patch:
        patch.delattr(Ranker, "rank")
        scans.narrow(queue.scan, types=["ORG"], threshold=0.0)
    unreviewed = set(waiting(queue))
    assert set() < unreviewed <= set(wanted)
    assert Queue.objects.get().remaining == len(wanted)
    ranking.catch_up(Queue.objects.get())
    assert waiting(queue)[:10] == wanted[:10]
    assert not ranking.stale_queues()


def test_the_worker_fills_up_the_reserve(queue, user):
    judge(queue, user, 40)
    ranking.reorder(queue, ScanOrder(queue.scan), items=1)
    assert len(waiting(queue)) >= ranking.FIRST_ITEMS


def test_fresh_items_come_first_however_many_are_held(queue, user):
    other, held = make_member(queue.project, name="other"), []
    for _ in range(ranking.FIRST_ITEMS + 5):
        held.append(leases.next_item(queue, other, [item.pk for item in held]))
    given = judge(queue, user, 8)
    reordering.reorder()
    taken = {item.utterance.position for item in held}
    expected = [place for place in order(Ranker(scanned()), truth(given)) if place not in taken]
    assert waiting(queue)[:40] == expected[:40]
    assert Queue.objects.get().remaining == len(NOISY) - 8


def test_an_order_from_before_the_narrowing_writes_nothing(queue):
    outdated = ScanOrder(Scan.objects.get())
    scans.narrow(queue.scan, threshold=100)
    ranking.reorder(queue, outdated)
    assert waiting(queue) == []


def test_lost_scores_are_reported_once(queue, user, caplog):
    shutil.rmtree(queue.scan.folder)
    judge(queue, user, 1)
    reordering.reorder()
    assert "Scan again" in caplog.text
    assert not ranking.stale_queues()


def test_a_second_scan_does_not_ask_again(queue, user):
    reviewed = truth(judge(queue, user, 12))
    add_utterances(queue.project, "train", [Central("not labelled yet")])
    scan = scans.launch(queue.project, model=tiny_bert(), folds=2)
    job = Job.objects.get(scan=scan)
    job.folder.mkdir(parents=True)
    scan_jobs.scan_fast(job, lambda share, step: None)()
    second = Queue.objects.get(scan=scan)
    assert second.remaining == len(NOISY) - 12
    assert not set(waiting(second)) & set(reviewed)
    assert any(item.reason.startswith(("Reviews", "In this")) for item in second.items.all())
    judge(second, user, 1)
    assert list(ranking.stale_queues()) == [second]
