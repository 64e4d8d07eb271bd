import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.corpus.corrections import apply_correction, corrections, differences, find_places
from mlcore.corpus.spans import checked_spans
from mlcore.corpus.tags import tag_set, tags_to_spans
from mlcore.corpus.tokens import find_bounds
from mlcore.corpus.utterance import Utterance
from tests.factories import utterance


def carried_over(old, new, other):
    made = corrections(old.text, old.spans, new.spans)
    spans = other.spans
    for start, correction in find_places(other, made):
        spans = apply_correction(spans, correction, start)
    return spans


@pytest.mark.parametrize(
    ("old", "new", "other", "expected"),
    [
        ("[acme](ORG)", "[acme](PROD)", "😀 [ACME](ORG) acme", "😀 [ACME](PROD) acme"),
        ("[um](PER) yes", "um yes", "[um](PER) [um](ORG)", "um [um](ORG)"),
        ("will", "[will](PER)", "will Will willing", "[will](PER) Will willing"),
        ("york", "[york](GPE)", "[new york](GPE)", "[new york](GPE)"),
        ("[a](ORG) b", "[a b](ORG)", "[a](ORG) c [a](ORG) b", "[a](ORG) c [a b](ORG)"),
        ("[a b](ORG)", "[a](ORG) [b](PROD)", "c [a b](ORG)", "c [a](ORG) [b](PROD)"),
        ("東京", "[東京](GPE)", "私は東京に", "私は[東京](GPE)に"),
    ],
)
def test_a_correction_applies_only_where_phrase_and_labels_match(old, new, other, expected):
    assert carried_over(*map(utterance, (old, new, other))) == utterance(expected).spans


@st.composite
def labelled(draw, text):
    bounds = find_bounds(text)
    tags = [draw(st.sampled_from(["O", "O", *tag_set("XY")])) for _ in bounds]
    return Utterance(text, tags_to_spans(bounds, tags))


@given(st.data(), st.lists(st.sampled_from("ab"), max_size=8).map(" ".join))
def test_carrying_corrections_over_never_makes_spans_overlap(data, text):
    old, new, other = (data.draw(labelled(text)) for _ in range(3))
    spans = carried_over(old, new, other)
    assert checked_spans(text, spans) == spans


@given(st.data())
def test_an_utterances_own_corrections_turn_its_old_labels_into_the_new(data):
    old, new = (data.draw(labelled("a b c d e f g")) for _ in range(2))
    assert carried_over(old, new, old) == new.spans
    assert bool(differences(old.spans, new.spans)) == (old.spans != new.spans)
