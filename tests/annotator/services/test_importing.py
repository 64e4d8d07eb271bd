import threading
from dataclasses import replace

import pytest
from django.db import connection

from annotator.models import Change, Document, Mention, Project, Revision, Utterance
from annotator.services import labels, snapshots
from annotator.services.hold_out import hold_out
from annotator.services.importing import import_utterances
from annotator.services.rows import BATCH
from mlcore.corpus.formats import read_utterances
from mlcore.corpus.limits import MAX_TYPES
from mlcore.errors import InputError
from tests.factories import utterance
from tests.queues import labels_of

pytestmark = pytest.mark.django_db
WRONG, RIGHT, OTHER = (f"please ring [Northwind]({label}) now" for label in ("PER", "ORG", "PROD"))
BROKEN = "my [RouterMax](PROD) is broken"


def deliver(*items, split="train", **options):
    utterances = [utterance(item) if isinstance(item, str) else item for item in items]
    return import_utterances("calls", utterances, split, **options)


def stored(split="train", **options):
    project = Project.objects.get()
    rows = snapshots.read(project.splits.get(name=split), project.version, **options)
    return [content for _, _, content in rows]


def counts(report):
    return report.added, report.updated, report.unchanged


def give_verdict(position, markup):
    row = Utterance.objects.get(position=position)
    spans = utterance(markup).spans
    labels.relabel(Project.objects.get(), {row: spans}, reason="verdict", author=None)


def many(word):
    return [utterance(f"[{word}](ORG) {n}", document=f"{word}{n // 900}") for n in range(BATCH + 5)]


def test_everything_that_an_utterance_holds_is_stored():
    details = {"id": "a", "document": "call", "speaker": "agent", "annotator": "first"}
    given = [
        utterance(
            RIGHT, tokens=["please", "ring", "Northwind", "now"], extra={"x": [1]}, **details
        ),
        replace(utterance("not labelled"), spans=None),
    ]
    deliver(*given)
    assert stored() == given
    assert Project.objects.get().entity_types == ["ORG"]
    assert list(Mention.objects.values_list("phrase", "label")) == [("northwind", "ORG")]
    assert [revision.spans for revision in Revision.objects.order_by("pk")] == [
        given[0].spans,
        None,
    ]


def test_a_bad_file_and_a_dry_run_leave_no_trace(tmp_path):
    path = tmp_path / "a.conll"
    path.write_text("Elm\tB-ORG\n\n" * BATCH + "oops\n")
    with pytest.raises(InputError, match=f"line {2 * BATCH + 1}"):
        import_utterances("calls", read_utterances(path))
    assert counts(deliver(RIGHT, dry_run=True)) == (1, 0, 0)
    assert not Project.objects.exists()


def test_the_same_delivery_twice_changes_nothing():
    deliver("okay", RIGHT, "okay")
    assert counts(deliver("okay", RIGHT, "okay")) == (0, 0, 3)
    assert (len(stored()), Change.objects.count()) == (3, 1)


def test_a_later_delivery_adds_and_updates_by_id():
    deliver(utterance(WRONG, id="a"), utterance(BROKEN, id="b"))
    report = deliver(utterance("new", id="c"), utterance(RIGHT, id="a", speaker="agent"))
    assert counts(report) == (1, 1, 0)
    assert [(u.id, u.speaker) for u in stored()] == [("a", "agent"), ("b", ""), ("c", "")]
    assert stored(original=True)[0].spans == stored()[0].spans == utterance(RIGHT).spans
    assert Mention.objects.get(phrase="northwind").label == "ORG"


def test_a_delivery_without_labels_removes_none():
    deliver(RIGHT)
    assert counts(deliver(replace(utterance(RIGHT), spans=None))) == (0, 0, 1)
    assert labels_of(Project.objects.get(), 0) == RIGHT


def test_labels_that_come_back_in_other_tokens_land_on_the_stored_text():
    deliver("is [Northwind](PER)'s router here?")
    assert counts(deliver("is [Northwind](ORG) 's [router](PROD) here ?")) == (0, 1, 0)
    assert labels_of(Project.objects.get(), 0) == "is [Northwind](ORG)'s [router](PROD) here?"


def test_a_verdict_stands_and_the_disagreement_is_reported():
    deliver(WRONG, RIGHT)
    give_verdict(0, RIGHT)
    report = deliver(utterance(OTHER, line=7), RIGHT)
    assert labels_of(Project.objects.get(), 0) == RIGHT
    assert "line 7, position 0: Northwind (PROD 12-21); the verdict has Northwind (ORG" in str(
        report
    )


def test_a_verdict_that_arrives_during_the_import_stands_too():
    deliver(WRONG, "at [Elm](ORG)")

    def progress(share, step):
        if step.startswith("Storing"):
            give_verdict(0, RIGHT)

    assert deliver(OTHER, "new", progress=progress).disagreeing == 1
    assert labels_of(Project.objects.get(), 0) == RIGHT


def test_a_known_id_with_another_text_is_refused_unless_ids_are_ignored():
    deliver(utterance(RIGHT, id="1"))
    with pytest.raises(InputError, match=r"(?s)line 4: the id '1' is known.*--ignore-ids"):
        deliver(utterance(BROKEN, id="1", line=4))
    assert counts(deliver(utterance(BROKEN, id="1"), ignore_ids=True)) == (1, 0, 0)


def test_calls_without_names_are_numbered_on_and_named_ones_are_continued():
    deliver(utterance(RIGHT, document="doc-1"), utterance("hello", document="a"))
    deliver(utterance(BROKEN, document="doc-1"), utterance("goodbye", document="a"))
    assert [u.document for u in stored()] == ["doc-1", "a", "doc-2", "a"]
    assert Document.objects.count() == 3


def test_utterances_in_both_train_and_test_are_counted():
    deliver(RIGHT, BROKEN)
    assert "in both train and test: 1" in str(deliver(WRONG, "other", split="test"))


def test_a_repeated_delivery_does_not_bring_held_out_calls_back():
    calls = [utterance(f"call [Elm](ORG) {n}", document=f"doc-{n // 2}") for n in range(10)]
    deliver(*calls)
    hold_out(Project.objects.get(), None)
    report = deliver(*calls)
    assert (counts(report), report.in_train_and_test) == ((0, 0, 8), 0)
    assert "held out for testing, and left as they are: 2" in str(report)


def test_a_type_in_another_letter_case_is_the_known_type():
    deliver(RIGHT)
    assert "type org, read as ORG: 1" in str(deliver("at [Contoso](org)"))
    assert stored()[1].spans[0].label == "ORG"


def test_a_project_gets_no_more_entity_types_than_its_settings_allow():
    deliver(*(f"at [Elm](T{number})" for number in range(MAX_TYPES)))
    with pytest.raises(InputError, match="would have over 200"):
        deliver("in [Oak](TREE)")
    assert counts(deliver("in [Oak](T1)")) == (1, 0, 0)


def test_progress_rises_through_reading_comparing_and_storing(tmp_path):
    deliver(RIGHT)
    (tmp_path / "a.txt").write_text("".join(f"{'word ' * 20}{n}\n" for n in range(BATCH + 1)))
    seen = []
    file = read_utterances(tmp_path / "a.txt")
    import_utterances("calls", file, progress=lambda *report: seen.append(report))
    shares, steps = zip(*seen, strict=True)
    assert list(shares) == sorted(shares)
    assert 0 < shares[0] < shares[1] < 0.5 < shares[-1] <= 1
    assert [step.split()[0] for step in dict.fromkeys(steps)] == [
        "Checking",
        "Comparing",
        "Storing",
    ]


def test_an_import_that_dies_half_way_shows_nothing_and_the_next_cleans_up():
    deliver(RIGHT)

    def die(share, step):
        if Utterance.objects.count() == BATCH + 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        deliver(*many("Elm"), progress=die)
    assert len(stored()) == 1
    deliver(BROKEN)
    assert [u.text for u in stored()] == [utterance(RIGHT).text, utterance(BROKEN).text]
    assert [model.objects.count() for model in (Utterance, Revision, Mention, Change)] == [2] * 4
    assert not Document.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_imports_at_once_do_not_mix():
    def run(word):
        deliver(*many(word))
        connection.close()

    threads = [threading.Thread(target=run, args=[word]) for word in ("Elm", "Oak")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert stored() in (many("Elm") + many("Oak"), many("Oak") + many("Elm"))
