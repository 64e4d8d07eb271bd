import pytest

from annotator.models import Verdict
from annotator.services import verdicts
from mlcore.corpus.utterance import Utterance
from tests.factories import make_member
from tests.queues import Reviewer, make_queue

ORG, PROD = "ring [Zoom](ORG) now", "ring [Zoom](PROD) now"


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("progress/", "no labelled test split"),
        ("progress/changes/", "has been changed yet"),
        ("progress/reviewers/", "Nobody has given a verdict"),
        ("progress/annotators/", "name no annotators"),
        ("browse/", "split is empty"),
        ("browse/phrases/", "Every phrase"),
    ],
)
def test_a_new_project_says_what_is_missing(lead_of, path, says):
    assert says in lead_of().page(path)


def test_the_hit_rate_counts_only_ranked_verdicts_that_stand(lead_of):
    lead = lead_of(train=[ORG] * 5, test=[ORG])
    make_queue(lead.project)
    for markup in (PROD, None, None, None, PROD):
        lead.judge(lead.next(), markup)
    verdicts.undo(Verdict.objects.latest("pk"))
    lead.judge(lead.next(queue=make_queue(lead.project, kind="test-check", split="test").pk), PROD)
    hits = lead.read("progress/hit-rate/")
    assert (hits["verdicts"], hits["corrections"], hits["curve"]) == (4, 1, [[4, 0.25]])
    assert "about <strong>4 verdicts" in lead.page("progress/")


def test_second_opinions_give_agreement_and_a_decision_for_the_lead(lead_of):
    lead = lead_of(train=[ORG] * 3)
    lead.call("patch", "", second_opinion_percent=100)
    make_queue(lead.project)
    first, second = (Reviewer(lead.project, make_member(lead.project, name=n)) for n in "ab")
    item = first.next()
    # Only the verdict that replaces the other is compared.
    first.judge(item, "ring Zoom now")
    first.judge(item, PROD)
    first.judge(first.next())
    first.judge(first.next())
    queue = lead.project.queues.get(kind="second-opinion").pk
    second.judge(second.next(queue=queue))
    second.judge(second.next(queue=queue))

    agreement = lead.read("progress/agreement/")
    assert agreement == {
        "utterances": 2,
        "identical": 1,
        "span_f1": 0.5,
        "kappa": pytest.approx(2 / 3),
    }
    page = lead.page("progress/reviewers/")
    disputes = lead.project.queues.get(kind="adjudication").pk
    assert f'?queue={disputes}">Decide 1 disagreement<' in page
    assert "1 is waiting" in page
    rates = [(r["name"], r["verdicts"], r["change_rate"]) for r in lead.read("progress/reviewers/")]
    assert rates == [("a", 3, 1 / 3), ("b", 2, 0)]
    lead.judge(lead.next(queue=disputes), PROD)
    assert "No disagreement awaits" in lead.page("progress/reviewers/")


def test_the_matrix_compares_the_original_labels_with_the_current_ones(lead_of):
    lead = lead_of(train=[ORG] * 5 + [Utterance("ring Zoom now")])
    make_queue(lead.project)
    item = lead.next()
    lead.judge(item, "ring [Zoom](PER) now")
    lead.judge(item, PROD)
    for markup in (PROD, "ring [Zoom now](ORG)", "[ring](PER) Zoom now", None, PROD):
        lead.judge(lead.next(), markup)
    changes = {(c["before"], c["after"]): c["count"] for c in lead.read("progress/changes/")}
    assert changes == {("ORG", "PROD"): 2, ("ORG", "ORG"): 1, ("ORG", None): 1, (None, "PER"): 1}
    page = lead.pages.get("/projects/calls/progress/changes/").context
    assert page["matrix"]["ORG"] == [("ORG", 1, 2), ("PER", 0, 0), ("PROD", 2, 4), (None, 1, 2)]
    assert page["page"][0] == (("zoom", "ORG", "PROD"), 2)
