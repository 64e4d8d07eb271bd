"""How many utterances are wrong, judged from a random sample drawn without replacement."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

# What a 95% interval leaves out on each side.
_TAIL = 0.025


class Estimate(NamedTuple):
    """A count, and its 95% interval."""

    value: int
    low: int
    high: int


def estimate_wrong(*, population: int, sample: int, found: int) -> Estimate:
    """The wrong utterances of a population, when a random sample of it held `found`.

    This is the hypergeometric mid-p interval. It covers about 95% of the time, where the exact
    binomial interval covers more than it claims, and it shrinks to a point as the sample grows
    to the whole population.
    """
    possible = range(found, population - (sample - found) + 1)

    def rarity(wrong: int) -> float:
        return _mid_upper_tail(population, wrong, sample, found)

    low = possible[0] + bisect_left(possible, _TAIL, key=rarity)
    high = possible[0] + bisect_left(possible, 1 - _TAIL, key=rarity) - 1
    return Estimate(min(max(round(population * found / sample), low), high), low, high)


def still_wrong(at_draw: Estimate, *, mended: int, partly_mended: int, unread: int) -> Estimate:
    """What is left of an estimate after more review, whichever utterances that review chose.

    The errors that it mended are counted, not sampled, so subtracting them keeps the interval's
    coverage. An utterance in which one phrase was mended unread may hold another error: it
    stays in the upper end. No more can be wrong than are `unread`.
    """
    value, low, high = (count - mended for count in at_draw)
    counts = (value - partly_mended, low - partly_mended, high)
    return Estimate(*(min(max(count, 0), unread) for count in counts))


def _mid_upper_tail(population: int, wrong: int, sample: int, found: int) -> float:
    """The chance of finding more than `found`, plus half the chance of finding just that many."""
    right = population - wrong
    fewest = max(0, sample - right)
    counts = np.arange(fewest, min(sample, wrong), dtype=float)
    # Each count's chance follows from the one before it, which needs no factorials.
    ratios = (wrong - counts) * (sample - counts) / ((counts + 1) * (right - sample + counts + 1))
    logs = np.concatenate([[0.0], np.log(ratios).cumsum()])
    weights = np.exp(logs - logs.max())
    place = found - fewest
    return float((weights[place:].sum() - weights[place] / 2) / weights.sum())
