import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.demo.utterances import generate_calls
from mlcore.corpus.spans import Span
from mlcore.corpus.tags import tag_set
from mlcore.ner.comparison import compare
from mlcore.ner.decoding import decode
from mlcore.ner.metrics import score
from mlcore.ner.outcomes import Outcomes
from tests.factories import utterance

GOLD = list(generate_calls("test", 40))


def noisy(seed, share):
    """Predictions in which this share of the spans is dropped, retyped or cut short."""
    rng = random.Random(seed)

    def marks(span):
        mistakes = [[], [span._replace(label="MISC")], [span._replace(end=span.start + 1)]]
        return rng.choice(mistakes) if rng.random() < share else [span]

    return [tuple(mark for span in u.spans for mark in marks(span)) for u in GOLD]


def outcomes(predicted):
    return Outcomes.of(range(len(GOLD)), GOLD, predicted)


def test_a_span_counts_only_with_the_right_type_and_boundaries():
    gold = [utterance("[ann lee](PER) of [elm bank](-org-) in [ohio](GPE)")]
    scores = score(gold, [utterance("[ann](PER) lee of [elm bank](-org-) in [ohio](PER)").spans])
    assert scores["overall"] == pytest.approx(
        {"precision": 1 / 3, "recall": 1 / 3, "f1": 1 / 3, "support": 3}
    )
    assert {name: row["f1"] for name, row in scores["types"].items()} == {
        "-org-": 1,
        "GPE": 0,
        "PER": 0,
    }


def test_no_entities_at_all_scores_zero():
    assert score([utterance("hello")], [()])["overall"]["f1"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_comparison_agrees_with_seqeval(seed):
    predicted = noisy(seed, 0.3)
    expected = score(GOLD, predicted)
    for row in compare([outcomes(predicted)], [outcomes(noisy(9, 0))]):
        theirs = expected["types"][row.type] if row.type else expected["overall"]
        assert {**row.first._asdict(), "support": row.support} == pytest.approx(theirs)


def test_a_clear_gain_is_better_and_a_loss_is_worse():
    weak, strong = [outcomes(noisy(0, 0.4))], [outcomes(noisy(1, 0.1))]
    assert compare(weak, strong)[-1].reading == "better"
    assert compare(strong, weak)[-1].reading == "worse"


def test_equally_good_models_are_nearly_always_within_noise():
    pairs = ([[outcomes(noisy(2 * n + side, 0.2))] for side in (0, 1)] for n in range(30))
    assert sum(compare(*pair)[-1].reading == "within noise" for pair in pairs) >= 26


def test_seeds_that_disagree_widen_the_interval():
    weak, strong = outcomes(noisy(0, 0.4)), outcomes(noisy(1, 0.1))
    assert compare([weak, strong, weak], [strong, weak, strong])[-1].reading == "within noise"


def test_outcomes_come_back_from_disk(tmp_path):
    predicted = noisy(0, 0.3)
    outcomes(predicted).save(tmp_path)
    stored = Outcomes.load(tmp_path)
    assert [stored.predicted(place) for place in range(len(GOLD))] == predicted


def test_the_confusion_matrix_shows_what_became_what():
    gold = [utterance("[elm](ORG) [oak](ORG) ash")]
    found = Outcomes.of([1], gold, [(Span(0, 3, "PROD"), Span(8, 11, "ORG"))])
    assert found.confusion.tolist() == [[0, 1, 1], [0, 0, 0], [1, 0, 0]]


@given(st.integers(0, 10**6), st.integers(0, 4))
def test_decoding_finds_the_best_well_formed_tags(seed, words):
    tags = tag_set(["A", "B"])
    scores = np.random.default_rng(seed).normal(size=(words, len(tags)))

    def is_well_formed(ids):
        names = ["O", *(tags[n] for n in ids)]
        return all(b[0] != "I" or a[2:] == b[2:] for a, b in itertools.pairwise(names))

    paths = filter(is_well_formed, itertools.product(range(len(tags)), repeat=words))
    best = max(paths, key=lambda ids: sum(scores[n, tag] for n, tag in enumerate(ids)))
    assert decode(scores) == list(best)
