import re

import pytest

from annotator.services import labels, phrases
from annotator.services.keeping import erasure
from annotator.services.progress import audits
from tests.factories import make_project, utterance
from tests.jobs import run_jobs
from tests.queues import labels_of

TRAIN = [
    "ring [Zoom](ORG) today",
    "I use [zoom](PROD) daily",
    "[Zoom](ORG) is fine, says Zoom",
    "Zoom rang [Oslo](GPE)",
    "[Zoom Rooms](PROD) is no Zoomer",
    "[Will](PER) will ring",
    "is Oslo far",
]


@pytest.fixture
def lead(lead_of):
    return lead_of(train=TRAIN, test=["[Oslo](ORG)"])


def fix(lead, query, label):
    """Send the form as the search page offers it."""
    page = lead.pages.get(f"/projects/calls/browse/?{query}").text
    ticked = re.findall(r'name="seen" value="([\d:]+)"[^>]* checked', page)
    return lambda: lead.submit(f"browse/fix/?{query}", label=label, seen=ticked)


def all_labels(lead):
    return [labels_of(lead.project, position) for position in range(len(TRAIN))]


def test_types_are_listed_at_once_and_unlabelled_places_once_counted(lead):
    zoom = {"phrase": "zoom", "types": {"ORG": 2, "PROD": 1}}
    assert lead.read("inconsistent-phrases/") == [zoom | {"unlabelled": {}}]
    assert "data-live" in lead.page("browse/phrases/")
    run_jobs()
    assert lead.read("inconsistent-phrases/") == [
        zoom | {"unlabelled": {"Zoom": 2}},
        {"phrase": "oslo", "types": {"GPE": 1}, "unlabelled": {"Oslo": 1}},
    ]
    page = lead.page("browse/phrases/")
    assert "entity=zoom&amp;type=PROD" in page
    assert "entity=Zoom&amp;unmarked=on" in page
    assert "data-live" not in page
    found = lead.read("utterances/", entity="Zoom", unmarked=True)
    assert [row["position"] for row in found] == [2, 3]


def test_a_visit_counts_again_after_a_change_but_a_self_refresh_does_not(lead):
    lead.page("browse/phrases/")
    run_jobs()
    fix(lead, "entity=Oslo&unmarked=on", "GPE")()
    lead.pages.get("/projects/calls/browse/phrases/", headers={"X-Live": "1"})
    assert lead.project.jobs.count() == 1
    lead.page("browse/phrases/")
    run_jobs()
    assert [found["phrase"] for found in lead.read("inconsistent-phrases/")] == ["zoom"]
    assert len(list(lead.project.folder.glob("phrases-*"))) == 1


def test_erasing_a_call_removes_the_counted_words(lead_of):
    lead = lead_of(train=[utterance("[Ada](PER) or Ada", document="one"), "hello"])
    phrases.refresh(lead.project.splits.get(name="train"))
    run_jobs()
    assert any("Ada" in path.read_text() for path in lead.project.folder.rglob("*.json"))
    erasure.erase_call(lead.project, "one", None)
    assert not list(lead.project.folder.rglob("*.json"))


@pytest.mark.parametrize(
    ("query", "label", "changed"),
    [
        ("entity=zoom&type=PROD", "ORG", {1: "I use [zoom](ORG) daily"}),
        ("entity=will", "", {5: "Will will ring"}),
        (
            "entity=Zoom&unmarked=on",
            "ORG",
            {2: "[Zoom](ORG) is fine, says [Zoom](ORG)", 3: "[Zoom](ORG) rang [Oslo](GPE)"},
        ),
    ],
)
def test_a_phrase_is_mended_everywhere_and_one_undo_takes_it_back(lead, query, label, changed):
    response = fix(lead, query, label)()
    assert f"Mended {len(changed)} utterance" in response.text
    assert all_labels(lead) == [changed.get(n, markup) for n, markup in enumerate(TRAIN)]
    assert {lead.row(position).status for position in changed} == {"bulk-fixed"}
    lead.submit(f"browse/fix/{response.context['fixed'].pk}/undo/?{query}")
    assert all_labels(lead) == TRAIN
    assert {lead.row(position).status for position in changed} == {"unreviewed"}


def test_a_fix_leaves_alone_what_was_read_or_has_changed_meanwhile(lead):
    labels.relabel(lead.project, {lead.row(1): lead.row(1).spans}, reason="edit", author=None)
    send = fix(lead, "entity=zoom", "PER")
    labels.relabel(lead.project, {lead.row(0): lead.row(0).spans}, reason="edit", author=None)
    assert "Left alone: 1" in send().text
    assert all_labels(lead)[:3] == [*TRAIN[:2], "[Zoom](PER) is fine, says Zoom"]


def test_a_fix_leaves_an_audits_sample_alone(lead):
    audits.start(lead.project, len(TRAIN))
    assert "waits for an audit" in fix(lead, "entity=zoom", "PER")().text
    assert all_labels(lead) == TRAIN


def test_a_bad_fix_changes_nothing(lead):
    other = make_project("other", train=TRAIN)
    foreign, own = other.splits.get(name="train").utterances.get(position=0), lead.row(0)
    for seen, label in [
        (f"{foreign.pk}:{foreign.change_id}", "PER"),
        (f"{own.pk}:{own.change_id}", "ODD"),
        ("1:2:3", "PER"),
        ([], "PER"),
    ]:
        assert 'role="alert"' in lead.submit("browse/fix/?entity=zoom", seen=seen, label=label).text
    assert all_labels(lead) == TRAIN
    assert labels_of(other, 0) == TRAIN[0]
