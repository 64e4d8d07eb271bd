import pytest

from annotator.models import Queue, ReviewItem
from tests.factories import add_utterances
from tests.queues import labels_of, make_queue, spans_of

AS_ORG, AS_PROD = "we use [zendesk](ORG) daily", "we use [zendesk](PROD) daily"


def queue_id(kind):
    return Queue.objects.get(kind=kind).pk


def waiting(reviewer):
    queues = reviewer.get(f"{reviewer.review}/").json()["queues"]
    return {queue["kind"]: queue["waiting"] for queue in queues if queue["waiting"]}


@pytest.fixture
def first(project, queue, ann):
    """Ann's correction, which is queued for a second opinion."""
    project.second_opinion_percent = 100
    project.save()
    return ann.judge(ann.next(), AS_PROD).json()


@pytest.mark.parametrize(("percent", "least", "most"), [(0, 0, 0), (25, 3, 20)])
def test_about_the_chosen_share_gets_a_second_opinion(project, ann, percent, least, most):
    project.second_opinion_percent = percent
    project.save()
    add_utterances(project, "train", ["hello"] * 36)
    make_queue(project)
    while item := ann.next():
        ann.judge(item)
    assert least <= ReviewItem.objects.filter(queue__kind="second-opinion").count() <= most


def test_another_annotator_judges_blind_what_the_first_saw_and_writes_nothing(
    project, first, ann, bob
):
    assert "second-opinion" not in waiting(ann)
    assert ann.next(queue=queue_id("second-opinion")) is None
    item = bob.next(queue=queue_id("second-opinion"))
    assert (item["spans"], item["suggestion"], item["answers"]) == (spans_of(AS_ORG), None, [])
    assert ann.judge(item).status_code == 403
    assert bob.judge(item).status_code == 200
    assert labels_of(project, 0) == AS_PROD


def test_agreement_needs_no_decision(first, bob, lead):
    bob.judge(bob.next(queue=queue_id("second-opinion")), AS_PROD)
    assert set(waiting(lead)) == {"ranked"}


def test_only_a_lead_decides_a_disagreement_and_sees_both_answers(project, first, bob, lead):
    bob.judge(bob.next(queue=queue_id("second-opinion")))
    assert set(waiting(bob)) == {"ranked"}
    assert bob.post(f"{bob.review}/next/", queue=queue_id("adjudication")).status_code == 403
    item = lead.next(queue=queue_id("adjudication"))
    assert item["answers"] == [
        {"annotator": "ann", "spans": spans_of(AS_PROD)},
        {"annotator": "bob", "spans": spans_of(AS_ORG)},
    ]
    assert bob.judge(item).status_code == 403
    lead.judge(item, AS_ORG)
    assert labels_of(project, 0) == AS_ORG
    assert set(waiting(lead)) == {"ranked"}


def test_follow_ups_wait_while_the_first_verdict_is_undone(first, ann, bob, lead):
    ann.delete(f"verdicts/{first['key']}/")
    assert "second-opinion" not in waiting(bob)
    item = ann.next()
    ann.judge(item, AS_PROD)
    bob.judge(bob.next(queue=queue_id("second-opinion")))
    assert waiting(lead)["adjudication"] == 1
    ann.judge(item, AS_ORG)
    assert "adjudication" not in waiting(lead)
