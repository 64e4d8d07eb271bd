from uuid import uuid4

import pytest

from annotator.models import Change, Utterance
from annotator.services import bulk_fix, labels
from tests.factories import add_utterances
from tests.queues import labels_of, make_queue

AS_PROD = "we use [zendesk](PROD) daily"


@pytest.fixture
def queue(project):
    more = ["[zendesk](ORG) or [zendesk](ORG)", "[zendesk](PER)", "[zendesk inc](ORG)", "daily"]
    add_utterances(project, "train", more)
    return make_queue(project)


def correct(reviewer, markup=AS_PROD):
    return reviewer.judge(reviewer.next(), markup).json()["key"]


def mentions(reviewer, key):
    return reviewer.get(f"verdicts/{key}/mentions/").json()["results"]


def fix(reviewer, key, chosen, /, **body):
    places = [mention["place"] for mention in chosen]
    return reviewer.post(f"verdicts/{key}/bulk-fix/", places=places, **body)


def edit(project, position, author):
    row = Utterance.objects.get(split__name="train", position=position)
    labels.relabel(project, {row: row.spans}, reason="edit", author=author)


def test_the_offer_holds_the_same_phrase_with_the_old_label_in_context(queue, ann):
    offered = [(m["before"], m["phrase"], m["after"]) for m in mentions(ann, correct(ann))]
    assert offered == [
        ("is ", "Zendesk", " down"),
        ("", "zendesk", " or zendesk"),
        ("zendesk or ", "zendesk", ""),
    ]


def test_a_new_span_is_offered_where_the_phrase_has_no_label(project, queue, ann):
    key = correct(ann, "we use [zendesk](ORG) [daily](PROD)")
    fix(ann, key, mentions(ann, key))
    assert labels_of(project, 7) == "[daily](PROD)"


def test_mentions_that_are_labelled_already_do_not_crowd_out_the_others(project, ann, monkeypatch):
    monkeypatch.setattr(bulk_fix, "_MAX_ROWS", 2)
    labelled = ["[daily](PROD)", "Daily news"] * 3
    add_utterances(project, "train", [*labelled, "[daily](PROD) or daily", "read daily"])
    make_queue(project)
    key = correct(ann, "we use [zendesk](ORG) [daily](PROD)")
    assert [mention["before"] for mention in mentions(ann, key)] == ["daily or ", "read "]


def test_the_ticked_mentions_are_one_change_sent_once_and_undone_as_one(project, queue, ann):
    key, fix_key = correct(ann), uuid4()
    chosen = mentions(ann, key)[:2]
    assert [fix(ann, key, chosen, key=fix_key).json()["mentions"] for _ in range(2)] == [2, 2]
    assert labels_of(project, 2) == "is [Zendesk](PROD) down"
    assert labels_of(project, 4) == "[zendesk](PROD) or [zendesk](ORG)"
    assert Change.objects.filter(reason="bulk-fix").count() == 1
    [listed] = ann.get(f"{ann.review}/history/").json()["results"]
    assert listed["bulk_fixes"] == [{"key": str(fix_key), "mentions": 2}]

    for _ in range(2):
        ann.delete(f"bulk-fixes/{fix_key}/")
    assert labels_of(project, 2) == "is [Zendesk](ORG) down"
    assert queue.split.settled.count() == Change.objects.filter(reason="undo").count() == 1


def test_only_a_lead_is_offered_the_test_split_and_with_a_caution(project, queue, lead):
    key = correct(lead)
    in_test = mentions(lead, key)[-1]
    assert in_test["caution"] == "in the test split"
    project.memberships.update(role="annotator")
    assert fix(lead, key, [in_test]).status_code == 400
    assert labels_of(project, 0, "test") == "about [zendesk](ORG)"


def test_another_persons_work_carries_a_caution(project, queue, ann, bob):
    key = correct(ann)
    edit(project, 4, bob.user)
    bob.next(after=[bob.next()["id"]])
    cautions = [mention["caution"] for mention in mentions(ann, key)]
    assert cautions == ["someone is reviewing it", "already reviewed", "already reviewed"]


def test_what_someone_judged_meanwhile_is_neither_fixed_nor_restored(project, queue, ann, bob):
    key = correct(ann)
    offered = mentions(ann, key)
    edit(project, 2, bob.user)
    fixed = fix(ann, key, offered).json()
    assert (fixed["mentions"], labels_of(project, 2)) == (2, "is [Zendesk](ORG) down")
    edit(project, 4, bob.user)
    assert bob.delete(f"bulk-fixes/{fixed['key']}/").status_code == 404
    ann.delete(f"bulk-fixes/{fixed['key']}/")
    assert labels_of(project, 4) == "[zendesk](PROD) or [zendesk](PROD)"


def test_an_audit_neither_offers_a_fix_nor_is_touched_by_one(project, queue, ann):
    audit = make_queue(project, kind="audit")
    audit.items.exclude(utterance__position__in=[2, 4]).delete()
    assert mentions(ann, correct(ann)) == []
    verdict = ann.judge(ann.next(queue=audit.pk), "is [Zendesk](PROD) down").json()
    audit.items.filter(is_open=True).delete()
    assert mentions(ann, verdict["key"]) == []
