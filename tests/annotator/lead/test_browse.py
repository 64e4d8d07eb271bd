import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.models import Split
from annotator.services import labels
from tests.factories import add_utterances, make_member, make_project, utterance
from tests.queues import Reviewer, labels_of, make_queue, spans_of

TRAIN = [
    "ring [Zoom](ORG) today",
    "I use [zoom](PROD) with [Émile](PER)",
    "[Zoom](ORG) is 100% fine",
    "we zoom in [on it*",
    "he zoomed off to [Oslo](GPE)",
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, [0, 1, 2, 3, 4]),
        ({"text": "ZOOM I"}, [2, 3]),
        ({"text": "%"}, [2]),
        ({"text": "éMILE"}, [1]),
        ({"text": "é*"}, []),
        ({"entity": " ZOOM "}, [0, 1, 2]),
        ({"entity": "zoom", "type": "PER"}, []),
        ({"entity": "zoom", "type": "PROD"}, [1]),
        ({"entity": "zoom", "unmarked": "true"}, [3]),
        ({"entity": "Zoom", "unmarked": "true"}, []),
        ({"entity": "[on it*", "unmarked": "true"}, [3]),
        ({"type": "ORG", "status": "unreviewed"}, [2]),
        ({"status": "confirmed"}, [0]),
        ({"split": "test"}, [0]),
        ({"change__author__password__startswith": "x", "ordering": "-pk"}, [0, 1, 2, 3, 4]),
    ],
)
def test_the_page_and_the_api_filter_alike(lead_of, query, expected):
    lead = lead_of(train=TRAIN, test=["hello"])
    labels.relabel(lead.project, {lead.row(0): lead.row(0).spans}, reason="edit", author=None)
    assert [row["position"] for row in lead.read("utterances/", **query)] == expected
    page = lead.pages.get("/projects/calls/browse/", query).context["page"]
    assert [row.position for row in page] == expected


def test_the_page_says_when_it_lists_only_the_first_unmarked_places(lead_of, monkeypatch):
    monkeypatch.setattr("annotator.views.browse._MOST_UNMARKED", 2)
    lead = lead_of(train=["on zoom", "by zoom", "via zoom", "on teams"])
    assert "The first 2 utterances" in lead.page("browse/", entity="zoom", unmarked="true")
    assert "The first" not in lead.page("browse/", entity="teams", unmarked="true")
    assert lead.read("utterances/", entity="zoom", unmarked="true")[2]["position"] == 2


def test_a_bad_filter_is_named(lead_of):
    lead = lead_of(train=TRAIN)
    assert "status" in lead.call("get", "utterances/", status="odd").json()
    assert "Text: Null characters" in lead.page("browse/", text="\0")


def test_an_unfinished_import_stays_hidden(lead_of):
    lead = lead_of(train=TRAIN)
    hidden = lead.row(1)
    Split.objects.filter(pk=hidden.split_id).update(size=1)
    assert len(lead.read("utterances/", entity="zoom")) == 1
    assert lead.read("inconsistent-phrases/") == []
    assert lead.call("get", f"utterances/{hidden.pk}/").status_code == 404


def test_another_projects_utterance_is_not_found(lead_of):
    lead = lead_of()
    foreign = make_project("other", train=TRAIN).splits.get(name="train").utterances.first()
    assert lead.pages.get(f"/projects/calls/browse/{foreign.pk}/").status_code == 404


def test_an_utterance_is_shown_among_the_turns_of_its_own_call(lead_of):
    turns = [("first <b>", "a"), ("elsewhere", "b"), ("second", "a"), ("third", "a")]
    lead = lead_of(train=[utterance(text, document=call) for text, call in turns])
    page = lead.page(f"browse/{lead.row(2).pk}/")
    assert "first &lt;b&gt;" in page
    assert "third" in page
    assert "elsewhere" not in page


def test_an_edit_and_its_revert_both_stay_in_the_history(lead_of):
    lead = lead_of(train=TRAIN)
    path = f"utterances/{lead.row(0).pk}"
    imported = lead.read(f"{path}/")["revision"]
    edited = lead.call("post", f"{path}/edit/", seen=imported, spans=spans_of("ring [Zoom](PROD)"))
    assert edited.json()["status"] == "corrected"
    lead.call("post", f"{path}/revert/", seen=edited.json()["revision"], to=imported)
    assert labels_of(lead.project, 0) == TRAIN[0]
    history = [(r["reason"], r["author"], r["status"]) for r in lead.read(f"{path}/history/")]
    assert history == [
        ("undo", "lead", "confirmed"), ("edit", "lead", "corrected"), ("import", None, "unreviewed")
    ]  # fmt: skip


def test_an_edit_never_overwrites_what_its_author_has_not_seen(lead_of):
    lead = lead_of(train=TRAIN)
    path = f"utterances/{lead.row(0).pk}"
    seen = lead.read(f"{path}/")["revision"]
    labels.relabel(lead.project, {lead.row(0): ()}, reason="edit", author=lead.user)
    assert lead.call("post", f"{path}/revert/", seen=seen, to=seen).status_code == 409
    assert "meanwhile" in lead.submit(f"browse/{lead.row(0).pk}/edit/", seen=seen, spans="[]").text
    assert lead.row(0).revisions.count() == 2


def test_a_bad_edit_changes_nothing(lead_of):
    lead = lead_of(train=TRAIN)
    pk, seen = lead.row(0).pk, lead.row(0).revisions.get().pk
    for spans in ("", "{", "[1]", '[{"start": 0, "end": 99, "label": "ORG"}]'):
        assert 'role="alert"' in lead.submit(f"browse/{pk}/edit/", seen=seen, spans=spans).text
    foreign = lead.row(1).revisions.get().pk
    assert lead.call("post", f"utterances/{pk}/revert/", seen=seen, to=foreign).status_code == 400
    assert lead.row(0).revisions.count() == 1


def test_a_flag_reaches_the_lead_until_it_is_resolved(lead_of):
    lead = lead_of(train=TRAIN)
    flag = lead.project.flags.create(
        utterance=lead.row(0), author=lead.user, comment="App <or> firm?"
    )
    assert "App &lt;or&gt; firm?" in lead.page("browse/flags/")
    assert [shown["utterance"]["position"] for shown in lead.read("flags/")] == [0]
    assert "No open flags" in lead.submit(f"browse/flags/{flag.pk}/resolve/").text
    assert lead.read("flags/") == []
    assert lead.read("flags/", resolved=True)[0]["resolved_at"]


def test_no_query_count_grows_with_the_rows_shown(lead_of):
    lead = lead_of()
    pages = ["browse/", "browse/phrases/", "browse/flags/", "settings/members/", "progress/"]
    pages += ["progress/changes/", "progress/reviewers/", "progress/annotators/"]
    queue, counts = make_queue(lead.project), []
    for batch in (range(1), range(1, 5)):
        for n in batch:
            rows = [
                utterance(f"[n{n}]({name})", annotator=f"v{n}") for name in ("ORG", "PER", "GPE")
            ]
            add_utterances(lead.project, "train", rows)
            reviewer = Reviewer(lead.project, make_member(lead.project, name=f"user{n}"))
            queue.items.create(utterance=lead.row(3 * n), rank=n)
            reviewer.judge(reviewer.next(), f"[n{n}](PROD)")
            lead.project.flags.create(utterance=lead.row(n), author=reviewer.user, comment="?")
        lead.page("browse/phrases/")  # The first visit starts a job.
        with CaptureQueriesContext(connection) as queries:
            for page in pages:
                lead.page(page)
            for endpoint in ("utterances/", "flags/", "members/", "progress/reviewers/"):
                lead.read(endpoint)
        counts.append(len(queries))
    assert counts[0] == counts[1]
