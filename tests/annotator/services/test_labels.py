import pytest

from annotator.models import Mention
from annotator.services import labels, snapshots
from mlcore.corpus.spans import Span
from mlcore.errors import InputError
from tests.factories import add_utterances, make_project, utterance

AS_IMPORTED, MENDED = "ring [Elm Bank](PROD)", "ring [Elm Bank](ORG)"


@pytest.fixture
def project(db):
    return make_project(train=[AS_IMPORTED, "bye"])


def first_row(project):
    return project.splits.get(name="train").utterances.get(position=0)


def relabel(project, spans):
    labels.relabel(project, {first_row(project): spans}, reason="edit", author=None)


def spans_at(project, number, **options):
    split = project.splits.get(name="train")
    return [u.spans for u in snapshots.Labelled(split, number, **options)]


def test_a_snapshot_keeps_its_labels_whatever_happens_later(project):
    before = snapshots.take(project).number
    relabel(project, utterance(MENDED).spans)
    after = snapshots.take(project).number
    relabel(project, [])
    add_utterances(project, "train", ["later"])
    assert spans_at(project, before) == [utterance(AS_IMPORTED).spans, ()]
    assert spans_at(project, after) == [utterance(MENDED).spans, ()]
    assert spans_at(project, after, original=True) == spans_at(project, before)


def test_history_only_grows_and_the_status_follows_the_original_labels(project):
    for markup in (MENDED, AS_IMPORTED):
        relabel(project, utterance(markup).spans)
    labels.restore(project, labels.history([first_row(project)])[:1], author=None)
    statuses = labels.history([first_row(project)]).values_list("status", flat=True)
    assert list(statuses) == ["unreviewed", "corrected", "confirmed", "unreviewed"]


def test_mentions_follow_the_labels(project):
    relabel(project, utterance(MENDED).spans)
    assert list(Mention.objects.values_list("phrase", "label")) == [("elm bank", "ORG")]


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([Span(5, 8, "ORG"), Span(7, 13, "ORG")], "overlap"),
        ([Span(5, 99, "ORG")], "not a range"),
        ([Span(5, 8, "FOOD")], "FOOD is not one of"),
    ],
)
def test_invalid_spans_are_refused(project, spans, cause):
    with pytest.raises(InputError, match=cause):
        relabel(project, spans)
