import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from mlcore.corpus.spans import Span
from mlcore.corpus.tags import spans_to_tags, tag_set, tags_to_spans
from mlcore.review.agreement import measure_agreement
from mlcore.review.changes import changed_spans
from mlcore.review.hit_rate import hit_rate_curve, window_size
from mlcore.review.pace import verdicts_per_hour

BOUNDS = [(2 * index, 2 * index + 1) for index in range(6)]
labellings = st.lists(st.sampled_from(tag_set(["ORG", "PER"])), min_size=6, max_size=6).map(
    lambda tags: tags_to_spans(BOUNDS, tags)
)
ORG, PROD, LONG_ORG, PER = (
    Span(0, 1, "ORG"),
    Span(0, 1, "PROD"),
    Span(0, 5, "ORG"),
    Span(2, 5, "PER"),
)


@given(st.lists(st.tuples(labellings, labellings), max_size=5))
def test_kappa_is_that_of_scikit_learn(pairs):
    pairs = [((ORG,), ()), *pairs]
    sides = [[t for pair in pairs for t in spans_to_tags(BOUNDS, pair[side])] for side in (0, 1)]
    measured = measure_agreement((BOUNDS, *pair) for pair in pairs)
    assert measured.kappa == pytest.approx(cohen_kappa_score(*sides))


def test_span_f1_needs_the_same_words_and_type():
    measured = measure_agreement([(BOUNDS, (ORG, PER), (PROD, PER)), (BOUNDS, (ORG,), (ORG,))])
    assert (measured.utterances, measured.identical) == (2, 1)
    assert measured.span_f1 == pytest.approx(2 / 3)


def test_a_disagreement_inside_one_token_lowers_kappa():
    assert measure_agreement([([(0, 5), (6, 7)], (ORG,), (LONG_ORG,))]).kappa < 1


def test_agreement_on_no_entities_is_undefined():
    measured = measure_agreement([(BOUNDS, (), ())])
    assert (measured.identical, measured.span_f1, measured.kappa) == (1, None, None)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ((ORG, PER), (PROD, PER), [("ORG", "PROD")]),
        ((ORG,), (LONG_ORG,), [("ORG", "ORG")]),
        ((ORG,), (PER,), [("ORG", None), (None, "PER")]),
        ((ORG, PER), (LONG_ORG,), [("PER", "ORG"), ("ORG", None)]),
    ],
)
def test_a_changed_span_is_paired_with_what_overlaps_it_most(before, after, expected):
    assert [(old, new) for _, old, new in changed_spans(before, after)] == expected


@given(labellings, labellings)
def test_every_changed_span_counts_once(before, after):
    changes = list(changed_spans(before, after))
    assert sum(old is not None for _, old, _ in changes) == len(set(before) - set(after))
    assert sum(new is not None for _, _, new in changes) == len(set(after) - set(before))


def test_the_hit_rate_falls_as_the_errors_run_out():
    assert hit_rate_curve([True] * 20 + [False] * 20) == [(20, 1), (30, 0.5), (40, 0)]


@given(st.integers(1, 50_000))
def test_the_curve_is_short_and_ends_at_the_newest_verdict(count):
    curve = hit_rate_curve([True] * count)
    assert len(curve) <= 32
    assert curve[-1] == (count, 1)
    assert curve[0][0] >= window_size(count)


def test_breaks_do_not_count_against_the_pace():
    assert verdicts_per_hour([0, 10, 20, 5000, 5010]) == 360
    assert verdicts_per_hour([0, 5000]) is None
