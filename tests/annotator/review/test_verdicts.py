from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.db.models.sql.compiler import SQLCompiler

from annotator.models import Flag, Revision, Utterance, Verdict
from annotator.services import labels
from tests.factories import add_utterances, make_member, utterance
from tests.queues import Reviewer, labels_of, make_queue, spans_of

AS_ORG, AS_PROD = "we use [zendesk](ORG) daily", "we use [zendesk](PROD) daily"
AS_PER = "we use [zendesk](PER) daily"


def first_utterance():
    return Utterance.objects.get(split__name="train", position=0)


def undo(reviewer, response):
    return reviewer.delete(f"verdicts/{response.json()['key']}/")


def test_unchanged_spans_confirm_and_others_correct(project, queue, ann):
    assert ann.judge(ann.next(), AS_PROD).json()["is_correction"] is True
    assert ann.judge(ann.next()).json()["is_correction"] is False
    statuses = queue.split.utterances.order_by("position").values_list("status", flat=True)
    assert list(statuses[:3]) == ["corrected", "confirmed", "unreviewed"]
    assert labels_of(project, 0) == AS_PROD


@pytest.mark.parametrize("extra", [{}, {"key": str(uuid4())}])
def test_a_repeated_verdict_is_stored_once(queue, ann, extra):
    item = ann.next()
    first, again = (ann.judge(item, AS_PROD, **extra) for _ in range(2))
    assert (again.status_code, again.json()) == (200, first.json())
    assert first_utterance().revisions.count() == 2


def test_a_late_repeat_does_not_bring_back_an_undone_verdict(project, queue, ann):
    item, key = ann.next(), uuid4()
    undo(ann, ann.judge(item, AS_PROD, key=key))
    ann.judge(item, AS_PROD, key=key)
    assert labels_of(project, 0) == AS_ORG


def test_a_key_serves_one_verdict_only(queue, ann):
    key = uuid4()
    ann.judge(ann.next(), key=key)
    assert ann.judge(ann.next(), key=key).status_code == 400


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"spans": None},
        {"spans": [None]},
        {"spans": [{"start": 7, "end": 99, "label": "ORG"}]},
        {"spans": [{"start": 7, "end": 14, "label": "CITY"}]},
        {"spans": [{"start": 7, "end": 14}]},
        {"spans": spans_of(AS_ORG) + spans_of(AS_PROD)},
        {"spans": [], "revision": 10**9},
    ],
)
def test_a_bad_verdict_is_400_and_the_item_stays_in_hand(queue, ann, body):
    item = ann.next()
    assert ann.post(f"review-items/{item['id']}/verdict/", **body).status_code == 400
    assert ann.next() == item


@pytest.mark.parametrize("names_revision", [True, False])
def test_a_verdict_on_labels_that_have_changed_is_a_conflict(
    project, queue, ann, lead, names_revision
):
    item = ann.next()
    labels.relabel(project, {first_utterance(): []}, reason="edit", author=lead.user)
    extra = {"revision": item["revision"]} if names_revision else {}
    response = ann.judge(item, AS_PROD, **extra)
    assert response.status_code == 409
    assert "lead has changed" in response.json()["detail"]
    assert labels_of(project, 0) == "we use zendesk daily"

    current = response.json()["item"]
    assert current["spans"] == []
    assert ann.judge(current, AS_PROD, revision=current["revision"]).status_code == 200
    assert labels_of(project, 0) == AS_PROD


def test_a_verdict_after_the_lease_went_to_another_counts_and_theirs_conflicts(
    project, queue, ann, bob
):
    item = ann.next()
    queue.items.update(leased_to=None)
    assert bob.next()["id"] == item["id"]
    assert ann.judge(item).status_code == 200
    assert bob.judge(item, AS_PROD).status_code == 409
    assert labels_of(project, 0) == AS_ORG


def test_undo_restores_labels_and_status_and_hands_the_item_back(project, queue, ann, bob):
    item = ann.next()
    verdict = ann.judge(item, AS_PROD)
    assert undo(bob, verdict).status_code == 404
    assert [undo(ann, verdict).status_code for _ in range(2)] == [204, 204]
    assert (labels_of(project, 0), first_utterance().status) == (AS_ORG, "unreviewed")
    assert first_utterance().revisions.count() == 3
    assert bob.next()["id"] != item["id"] == ann.next()["id"]
    assert ann.judge(item, AS_PER, revision=item["revision"]).status_code == 200


def test_undo_leaves_a_later_edit_alone(project, queue, ann, lead):
    verdict = ann.judge(ann.next(), AS_PROD)
    labels.relabel(project, {first_utterance(): []}, reason="edit", author=lead.user)
    assert undo(ann, verdict).status_code == 409
    assert labels_of(project, 0) == "we use zendesk daily"


def test_a_changed_verdict_replaces_the_earlier_one_until_it_is_undone(project, queue, ann):
    item = ann.next()
    first = ann.judge(item, AS_PROD)
    second = ann.judge(item, AS_ORG)
    assert second.json()["is_correction"] is False
    assert Verdict.objects.get(undone_at=None).pk == second.json()["id"]
    undo(ann, second)
    assert labels_of(project, 0) == AS_PROD
    undo(ann, first)
    assert (labels_of(project, 0), first_utterance().status) == (AS_ORG, "unreviewed")


def test_the_history_lists_ones_own_standing_verdicts_newest_first(
    queue, ann, bob, django_assert_max_num_queries
):
    item = ann.next()
    ann.judge(item, AS_PROD)
    bob.judge(bob.next())
    ann.judge(ann.next())
    undo(ann, ann.judge(ann.next()))
    with django_assert_max_num_queries(6):
        listed = ann.get(f"{ann.review}/history/").json()["results"]
    assert [verdict["text"] for verdict in listed] == ["is Zendesk down", "we use zendesk daily"]
    assert ann.get(f"review-items/{item['id']}/").json()["spans"] == spans_of(AS_PROD)
    assert bob.get(f"review-items/{item['id']}/").status_code == 404


def test_a_skipped_item_goes_to_others_and_comes_back_on_request(queue, ann, bob):
    item = ann.next()
    ann.post(f"review-items/{item['id']}/skip/")
    ann.judge(ann.next())
    [counts] = ann.get(f"{ann.review}/").json()["queues"]
    assert (counts["waiting"], counts["skipped"]) == (2, 1)
    assert bob.next()["id"] == item["id"]
    bob.post(f"review-items/{item['id']}/skip/")
    ann.post(f"{ann.review}/unskip/")
    assert ann.next()["id"] == item["id"]


def test_a_flag_is_stored_once_and_goes_with_its_skip(queue, ann):
    path = f"review-items/{ann.next()['id']}/skip/"
    for _ in range(2):
        ann.post(path, comment="a product?")
    assert (Flag.objects.get().comment, Flag.objects.get().author) == ("a product?", ann.user)
    ann.delete(f"{path}?flag=true")
    assert not Flag.objects.exists()


def test_taking_back_a_plain_skip_keeps_an_earlier_flag(queue, ann):
    item = ann.next()
    path = f"review-items/{item['id']}/skip/"
    ann.post(path, comment="a product?")
    ann.post(f"{ann.review}/unskip/")
    ann.post(path)
    ann.delete(path)
    assert (Flag.objects.count(), ann.next()["id"]) == (1, item["id"])


def test_an_item_and_its_verdict_read_only_through_prepared_queries(project, ann, monkeypatch):
    add_utterances(project, "train", [utterance(f"turn {n}", document="a") for n in range(99)])
    make_queue(project).items.filter(rank__lt=4).delete()
    ann.judge(ann.next(), key=uuid4())
    built, build = [], SQLCompiler.as_sql
    monkeypatch.setattr(SQLCompiler, "as_sql", lambda *a, **k: built.append(a) or build(*a, **k))
    assert ann.judge(ann.next(), key=uuid4()).status_code == 200
    assert built == []


def at_once(work, arguments):
    def run(argument):
        try:
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


@pytest.mark.django_db(transaction=True)
def test_eight_annotators_at_once_never_get_the_same_item(project):
    add_utterances(project, "train", [f"call {n}" for n in range(36)])
    queue = make_queue(project)

    def review(reviewer):
        served = []
        while item := reviewer.next():
            served.append(item["id"])
            assert reviewer.judge(item).status_code == 200
        return served

    reviewers = [Reviewer(project, make_member(project, name=f"a{n}")) for n in range(8)]
    served = [pk for ids in at_once(review, reviewers) for pk in ids]
    assert sorted(served) == sorted(queue.items.values_list("pk", flat=True))


@pytest.mark.django_db(transaction=True)
def test_one_verdict_sent_eight_times_at_once_is_stored_once(project, queue, ann):
    item = ann.next()
    copies = [Reviewer(project, ann.user) for _ in range(8)]
    assert at_once(lambda copy: copy.judge(item, AS_PROD).status_code, copies) == [200] * 8
    assert Verdict.objects.count() == Revision.objects.filter(status="corrected").count() == 1
