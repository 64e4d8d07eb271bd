from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Queue, ReviewItem, Utterance
from annotator.services import labels, ranking
from mlcore.corpus import utterance as central
from tests.factories import add_utterances, make_member, make_project, utterance
from tests.queues import Reviewer, make_queue, spans_of


def position(item):
    return item["utterance"]["position"]


def test_an_item_has_the_contracts_fields(queue, ann):
    item = ann.next()
    assert position(item) == 0
    assert item["utterance"]["text"] == "we use zendesk daily"
    assert item["utterance"]["tokens"] == ["we", "use", "zendesk", "daily"]
    assert item["utterance"]["bounds"][2] == [7, 14]
    assert item["spans"] == spans_of("we use [zendesk](ORG) daily")
    assert item["suggestion"] == spans_of("we use [zendesk](PROD) daily")


def test_an_item_states_its_chance_unless_the_queue_is_blind(project, queue, ann):
    audit = make_queue(project, kind="audit")
    audit.items.exclude(utterance__position=3).delete()
    ReviewItem.objects.update(chance=0.75, score=1.1)
    ranked, blind = ann.next(), ann.next(queue=audit.pk)
    assert (ranked["chance"], ranked["score"]) == (0.75, 1.1)
    assert (blind["chance"], blind["score"]) == (None, None)


def test_looking_ahead_passes_over_an_item_whose_lease_was_lost(queue, ann):
    item = ann.next()
    queue.items.update(leased_to=None, lease_expires_at=None)
    assert position(ann.next(after=[item["id"]])) == 1


def test_the_items_of_a_project_that_is_being_deleted_are_gone(project, queue, ann):
    item = ann.next()
    project.is_hidden = True
    project.save()
    assert ann.judge(item).status_code == 404


def test_an_id_that_no_database_can_hold_is_404(queue, ann):
    assert ann.judge({"id": 10**30, "spans": []}).status_code == 404


def test_asking_again_gives_the_same_item_even_after_a_reorder(queue, ann):
    item = ann.next()
    ahead = ann.next(after=[item["id"]])
    queue.items.filter(pk=ahead["id"]).update(rank=-2)
    queue.items.filter(utterance__position=3).update(rank=-1)
    assert position(ahead) == 1
    assert [ann.next(), ann.next()] == [item, item]


def test_the_lowest_rank_comes_first_and_the_end_is_204(queue, ann):
    queue.items.filter(utterance__position=2).update(rank=-1)
    order = []
    while item := ann.next():
        order.append(position(item))
        ann.judge(item)
    assert order == [2, 0, 1, 3]


def test_a_project_without_a_scan_has_nothing_to_review(ann):
    assert ann.next() is None


def test_the_newest_ranked_queue_is_the_default(project, queue, ann):
    newer = make_queue(project)
    make_queue(project, kind="test-check", split="test")
    assert ann.next()["queue"] == newer.pk


def test_the_ranked_queue_leaves_alone_what_an_audit_has_drawn(project, queue, ann):
    make_queue(project, kind="audit").items.exclude(utterance__position=0).delete()
    assert position(ann.next()) == 1


def test_a_leased_item_goes_to_someone_else_only_once_the_lease_expires(queue, ann, bob, lead):
    item = ann.next()
    assert bob.next()["id"] != item["id"]
    expired = timezone.now() - timedelta(seconds=1)
    ReviewItem.objects.filter(pk=item["id"]).update(lease_expires_at=expired)
    assert lead.next()["id"] == item["id"]
    assert position(ann.next()) == 2


def test_an_utterance_that_was_settled_meanwhile_is_served_only_by_an_audit(
    project, queue, ann, lead
):
    ann.next()
    first = Utterance.objects.get(split=queue.split, position=0)
    labels.relabel(project, {first: []}, reason="edit", author=lead.user)
    assert position(ann.next()) == 1
    assert position(ann.next(queue=make_queue(project, kind="audit").pk)) == 0


def test_an_utterance_that_has_left_the_split_is_not_served(project, queue, ann):
    held_out = Utterance.objects.filter(split=queue.split, position=0)
    held_out.update(split=project.splits.get(name="test"), position=1)
    assert ann.next()["utterance"]["text"] == "ring maria today"


def test_a_queue_whose_rows_are_used_up_is_extended(queue, ann, monkeypatch):
    rows = list(queue.items.all())
    queue.items.all().delete()
    monkeypatch.setattr(ranking, "extend", lambda _: ReviewItem.objects.bulk_create(rows))
    assert position(ann.next()) == 0


def test_losing_every_new_row_to_others_is_503_and_not_204(queue, ann, monkeypatch):
    queue.items.all().delete()
    monkeypatch.setattr(ranking, "extend", lambda _: True)
    response = ann.post(f"{ann.review}/next/")
    assert (response.status_code, response["Retry-After"]) == (503, "1")


@pytest.mark.parametrize("kind", ["audit", "test-check"])
def test_a_blind_queue_gives_nothing_of_the_model_away(project, ann, kind):
    item = ann.next(queue=make_queue(project, {0: "we use [zen](PROD)desk daily"}, kind).pk)
    assert [item[name] for name in ("suggestion", "suspect", "reason", "error_kind")] == [None] * 4
    assert "zendesk" in item["utterance"]["tokens"]


def test_an_unlabelled_utterance_is_served_with_null_spans(project, ann):
    add_utterances(project, "unlabeled", [central.Utterance("ask maria"), central.Utterance("")])
    queue = make_queue(project, {0: "ask [maria](PER)"}, Queue.Kind.PRE_LABEL, "unlabeled")
    item = ann.next(queue=queue.pk)
    assert item["spans"] is None
    assert ann.judge(item, "ask [maria](PER)").json()["is_correction"] is False
    assert ann.next(queue=queue.pk)["utterance"]["tokens"] == []


def test_the_turns_around_an_item_come_from_its_own_call(db):
    turns = [utterance(f"turn {n}", document="ab"[n % 2], speaker="agent") for n in range(9)]
    project = make_project(train=turns)
    make_queue(project).items.filter(utterance__position=6).update(rank=-1)
    shown = Reviewer(project, make_member(project)).next()["utterance"]
    assert [turn["text"] for turn in shown["before"]] == ["turn 2", "turn 4"]
    assert shown["after"] == [{"speaker": "agent", "text": "turn 8"}]


def test_another_projects_members_see_neither_queue_nor_item(project, queue, ann):
    other = make_project("other")
    stranger = Reviewer(other, make_member(other, "lead"))
    assert stranger.post(f"{ann.review}/next/").status_code == 404
    assert stranger.post(f"{stranger.review}/next/", queue=queue.pk).status_code == 404
    assert stranger.judge(ann.next()).status_code == 404


@pytest.mark.parametrize("body", [{"queue": "x"}, {"after": [10**30]}, {"after": [1] * 21}])
def test_a_malformed_request_is_400(queue, ann, body):
    assert ann.post(f"{ann.review}/next/", **body).status_code == 400
