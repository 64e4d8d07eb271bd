from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.corpus.tags import tag_set
from mlcore.detect.suggestions import best_tags, name_change
from tests.factories import utterance

TAGS = tag_set(["A", "B"])


@given(st.integers(0, 10**6), st.lists(st.booleans(), max_size=3))
def test_the_best_well_formed_tags_are_found(seed, adjacent):
    follows = [False, *adjacent]
    logits = np.random.default_rng(seed).normal(0, 3, (len(follows), len(TAGS)))

    def worth(tags):
        total = 0
        for place, tag in enumerate(tags):
            name = TAGS[tag]
            touches = follows[place] and TAGS[tags[place - 1]][2:] == name[2:]
            if name[0] == "I" and not touches:
                return -np.inf
            total += logits[place, tag] - 2 * (name[0] == "B" and touches)
        return total

    every = product(range(len(TAGS)), repeat=len(follows))
    assert best_tags(logits, follows) == list(max(every, key=worth))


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
