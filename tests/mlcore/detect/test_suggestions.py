import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.corpus.tags import spans_to_tags, tag_set, tags_to_spans
from mlcore.detect.suggestions import name_change, suggest
from tests.factories import utterance

TAGS = tag_set(["A", "B"])


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_a_suggestion_is_well_formed_and_changes_the_suspect(seed, count):
    rng = np.random.default_rng(seed)
    bounds = [(n, n + 1) for n in range(count)]

    def well_formed(tags):
        spans = tags_to_spans(bounds, [TAGS[tag] for tag in tags])
        return [TAGS.index(tag) for tag in spans_to_tags(bounds, spans)]

    given = np.array(well_formed(rng.integers(len(TAGS), size=count)))
    logits, suspect = rng.normal(0, 3, (count, len(TAGS))), rng.integers(count)
    tags = suggest(logits, given, np.arange(count), suspect, np.ones(len(TAGS)))
    assert tags.tolist() == well_formed(tags)
    assert tags[suspect] != given[suspect]


@pytest.mark.parametrize(("places", "expected"), [([4, 5], "B-A I-A"), ([2, 5], "B-A B-A")])
def test_a_missed_word_joins_the_span_right_after_it(places, expected):
    logits = np.array([[0, 1, -9, -9, -9], [-9, 0, -9, -9, -9]], dtype=np.float32)
    tags = suggest(logits, np.array([0, 1]), np.array(places), 0, np.ones(len(TAGS)))
    assert [TAGS[tag] for tag in tags] == expected.split()


@pytest.mark.parametrize(
    ("given", "suggested", "phrase", "kind"),
    [
        ("in new york", "in [new york](GPE)", "new york", "missed"),
        ("in [new york](GPE)", "in new york", "new york", "spurious"),
        ("in [new york](ORG)", "in [new york](GPE)", "new york", "wrong type"),
        ("in [new york](GPE)", "in new [york](GPE)", "new york", "wrong boundary"),
        ("in new [york](GPE)", "in [new york](GPE)", "new york", "wrong boundary"),
    ],
)
def test_a_change_is_named(given, suggested, phrase, kind):
    suspect, named = name_change(utterance(given).spans, utterance(suggested).spans, 3, 6)
    assert ("in new york"[suspect.start : suspect.end], named) == (phrase, kind)
