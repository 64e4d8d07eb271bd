import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom

from mlcore.review.estimates import Estimate, estimate_wrong, still_wrong


@st.composite
def audits(draw):
    population = draw(st.integers(1, 600_000))
    sample = draw(st.integers(1, min(population, 2000)))
    return {"population": population, "sample": sample, "found": draw(st.integers(0, sample))}


@given(audits())
def test_the_interval_is_possible_and_within_the_exact_binomial_one(audit):
    population, sample, found = audit.values()
    value, low, high = estimate_wrong(**audit)
    exact = binomtest(found, sample).proportion_ci(method="exact")
    assert found <= low <= value <= high <= population - (sample - found)
    assert high - low <= population * (exact.high - exact.low)


@pytest.mark.parametrize(("population", "sample"), [(600, 300), (5000, 100), (55_522, 400)])
def test_the_interval_covers_about_95_percent(population, sample):
    found = np.arange(sample + 1)
    _, low, high = np.transpose(
        [estimate_wrong(population=population, sample=sample, found=k) for k in found]
    )
    coverage = [
        hypergeom.pmf(found, population, wrong, sample)[(low <= wrong) & (wrong <= high)].sum()
        for wrong in (population * np.linspace(0.02, 0.5, 25)).astype(int)
    ]
    assert 0.945 < np.mean(coverage) < 0.96
    assert min(coverage) > 0.92


def test_a_sample_of_everything_leaves_no_doubt():
    assert estimate_wrong(population=50, sample=50, found=7) == (7, 7, 7)


def test_a_clean_sample_does_not_prove_a_clean_split():
    assert estimate_wrong(population=10_000, sample=100, found=0) == (0, 0, 293)


@pytest.mark.parametrize(
    ("mended", "partly_mended", "unread", "expected"),
    [
        (30, 0, 1000, (70, 30, 120)),
        (30, 20, 1000, (50, 10, 120)),
        (110, 0, 1000, (0, 0, 40)),
        (30, 0, 50, (50, 30, 50)),
    ],
)
def test_later_review_is_subtracted(mended, partly_mended, unread, expected):
    at_draw = Estimate(100, 60, 150)
    left = still_wrong(at_draw, mended=mended, partly_mended=partly_mended, unread=unread)
    assert left == expected
