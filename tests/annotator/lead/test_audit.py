import pytest

from annotator.services import labels
from annotator.services.importing import import_utterances
from annotator.services.progress import audits
from mlcore.corpus.utterance import Utterance
from mlcore.review.estimates import estimate_wrong
from tests.factories import add_utterances, utterance
from tests.queues import make_queue

WRONG, MENDED, RIGHT = "ring [Zoom](PER)", "ring [Zoom](ORG)", "hello there"


def work_through(reviewer, queue, most=1000):
    """Judge items truthfully, and return them."""
    items = []
    while len(items) < most and (item := reviewer.next(queue=queue)):
        markup = MENDED if "Zoom" in item["utterance"]["text"] else None
        assert reviewer.judge(item, markup).status_code == 200
        items.append(item)
    return items


def start(lead, size):
    response = lead.call("post", "progress/audit/", size=size)
    assert response.status_code == 201, response.content
    return response.json()


def mend(lead, rows, reason="edit"):
    spans = utterance(MENDED).spans
    labels.relabel(lead.project, dict.fromkeys(rows, spans), reason=reason, author=lead.user)


def unread_errors(lead):
    split = lead.project.splits.get(name="train")
    return list(split.utterances.filter(text__contains="Zoom", status="unreviewed"))


def test_it_samples_only_unread_labelled_training_utterances(lead_of):
    lead = lead_of(train=[WRONG] * 3 + [Utterance("no labels")], test=[RIGHT])
    mend(lead, [lead.row(0)])
    mend(lead, [lead.row(1)], "bulk-fix")
    audit = start(lead, 400)
    assert (audit["size"], audit["population"]) == (2, 2)
    items = work_through(lead, audit["queue"])
    assert {item["utterance"]["position"] for item in items} == {1, 2}
    assert not any(item["suggestion"] for item in items)
    # The bulk fix had mended one of them before the draw.
    finding = lead.read("progress/audit/")["finding"]
    assert (finding["found"], finding["mended"], finding["unread"]) == (1, 1, 0)
    assert finding["remaining"] == {"value": 0, "low": 0, "high": 0}


def test_two_draws_differ(lead_of):
    lead = lead_of(train=[RIGHT] * 40)
    draws = []
    for _ in range(2):
        start(lead, 20)
        draws.append(set(audits.sample_of(audits.newest(lead.project).audit)))
        assert lead.call("delete", "progress/audit/").status_code == 204
    assert draws[0] != draws[1]


def test_it_says_nothing_until_it_is_complete_and_then_cannot_be_discarded(lead_of):
    lead = lead_of(train=[WRONG] * 10)
    queue = start(lead, 3)["queue"]
    work_through(lead, queue, most=2)
    assert lead.read("progress/audit/")["finding"] is None
    assert "2 of 3 judged" in lead.page("progress/")
    assert lead.call("post", "progress/audit/", size=5).status_code == 400
    work_through(lead, queue)
    assert "3 of 3 were wrong" in lead.page("progress/")
    assert lead.call("delete", "progress/audit/").status_code == 400


def test_ranked_review_before_beside_and_after_it_is_accounted_for(lead_of):
    lead = lead_of(train=[WRONG, WRONG, RIGHT] * 20)
    ranked = make_queue(lead.project).pk
    work_through(lead, ranked, most=6)
    queue = start(lead, 12)["queue"]
    sample = audits.sample_of(audits.newest(lead.project).audit)
    wrong_in_sample = sample.filter(text__contains="Zoom")
    # An error that the lead mends first still counts, though the auditor finds nothing to change.
    mend(lead, wrong_in_sample[:1])
    work_through(lead, ranked, most=9)
    work_through(lead, queue)
    at_draw = estimate_wrong(population=54, sample=12, found=wrong_in_sample.count())
    for _ in range(2):
        finding = lead.read("progress/audit/")["finding"]
        mended = 36 - len(unread_errors(lead))
        assert (finding["at_draw"], finding["mended"]) == (at_draw._asdict(), mended)
        assert finding["unread"] == len(lead.read("utterances/", status="unreviewed"))
        assert finding["remaining"]["low"] == min(max(0, at_draw.low - mended), finding["unread"])
        work_through(lead, ranked, most=5)


def test_a_later_bulk_fix_lowers_the_estimate_but_not_its_upper_end(lead_of):
    lead = lead_of(train=[WRONG] * 20)
    work_through(lead, start(lead, 5)["queue"])
    mend(lead, unread_errors(lead)[:4], "bulk-fix")
    remaining = lead.read("progress/audit/")["finding"]["remaining"]
    assert (remaining["value"], remaining["high"]) == (11, 15)


def test_an_estimate_that_review_has_overtaken_asks_for_a_new_audit(lead_of):
    lead = lead_of(train=["ring Zoom"] * 10)
    queue = start(lead, 2)["queue"]
    for _ in range(2):
        lead.judge(lead.next(queue=queue))
    assert "needs a new audit" not in lead.page("progress/")
    mend(lead, unread_errors(lead)[:1])
    assert "needs a new audit" in lead.page("progress/")


def test_only_an_import_into_the_training_split_outdates_it(lead_of):
    lead = lead_of(train=[WRONG] * 4)
    work_through(lead, start(lead, 2)["queue"])
    add_utterances(lead.project, "test", [RIGHT])
    assert lead.read("progress/audit/")["finding"]
    import_utterances("calls", [utterance(MENDED)] * 4)
    assert lead.project.splits.get(name="train").size == 4
    audit = lead.read("progress/audit/")
    assert (audit["is_outdated"], audit["finding"]) == (True, None)
    assert "no longer stands" in lead.page("progress/")
    assert start(lead, 9)["population"] == 2


@pytest.mark.parametrize("size", [0, audits.MAX_SIZE + 1, "all"])
def test_a_bad_size_is_refused(lead_of, size):
    lead = lead_of(train=[RIGHT])
    assert lead.call("post", "progress/audit/", size=size).status_code == 400
    assert "whole number" in lead.submit("progress/audit/", size=size).text
    assert not lead.project.queues.exists()


def test_an_annotators_error_rate_is_estimated_from_the_audit_and_not_from_the_ranking(lead_of):
    rows = [utterance(m, annotator="careless") for m in [WRONG] * 4 + [RIGHT] * 4]
    lead = lead_of(train=[*rows, utterance(RIGHT, annotator="careful"), RIGHT])
    mend(lead, [lead.row(0), lead.row(1)])
    careless, careful = lead.read("progress/annotators/")
    assert (careless["reviewed"], careless["wrong"], careless["known_rate"]) == (2, 2, 0.25)
    assert careless["estimate"] is None
    work_through(lead, start(lead, 100)["queue"])
    careless, careful = lead.read("progress/annotators/")
    assert careless["estimate"] == {"value": 0.5, "low": 0.5, "high": 0.5}
    assert careful["estimate"]["high"] == 0
    assert "2 of 6" in lead.page("progress/annotators/")


def test_the_test_split_is_checked_in_random_order_and_new_utterances_can_join(lead_of):
    lead = lead_of(train=[RIGHT], test=[WRONG] * 20)
    queue = lead.call("post", "progress/test-check/").json()["queue"]
    items = work_through(lead, queue, most=15)
    positions = [item["utterance"]["position"] for item in items]
    assert positions != sorted(positions)
    assert not any(item["suggestion"] for item in items)
    assert lead.read("progress/test-check/")["share"] == 0.75
    add_utterances(lead.project, "test", [RIGHT])
    assert "Add 1 more utterance" in lead.page("progress/")
    lead.submit("progress/test-check/")
    assert len(work_through(lead, queue)) == 6
    check = lead.read("progress/test-check/")
    assert (check["share"], check["corrected"]) == (1, 20)
    assert lead.call("post", "progress/test-check/").status_code == 400


def test_a_large_test_split_joins_the_check_a_part_at_a_time(lead_of, monkeypatch):
    monkeypatch.setattr("annotator.services.progress.samples.MAX_ADDED", 10)
    lead = lead_of(train=[RIGHT], test=[WRONG] * 25)
    queue = lead.call("post", "progress/test-check/").json()["queue"]
    positions = sorted(item["utterance"]["position"] for item in work_through(lead, queue))
    assert len(positions) == 10
    assert positions != list(range(10))
    assert "Add 10 more utterances" in lead.page("progress/")
