from hypothesis import given
from hypothesis import strategies as st

from mlcore.corpus.corrections import Correction, find_places
from mlcore.review.unlabelled import count_unlabelled
from tests.factories import utterance

WORDS = ["US", "us", "USA", "US bank", "bank", "[US](GPE)", "[US bank](ORG)", "US's", "é"]
SPELLINGS = ["US", "US bank", "bank", "é"]


@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_it_counts_the_places_that_a_fix_would_reach(words):
    said = utterance(" ".join(words))
    counts = count_unlabelled([said], SPELLINGS)
    for spelling in SPELLINGS:
        assert counts[spelling] == len(find_places(said, [Correction(spelling, (), ())]))
