"""Two models side by side, with a paired bootstrap interval on each difference in F1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.ner.outcomes import Outcomes

_RESAMPLES = 2000


class Measures(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Row:
    # None for all types together.
    type: str | None
    support: int
    first: Measures
    second: Measures
    # The 95% interval of `difference`.
    low: float
    high: float

    @property
    def difference(self) -> float:
        return self.second.f1 - self.first.f1

    @property
    def reading(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "within noise"


def compare(first: Sequence[Outcomes], second: Sequence[Outcomes]) -> list[Row]:
    """A row per type, and last the overall one. All outcomes are on the same test labels.

    Each side is one model, or several seeds of it: as many on both sides, and in the same order.
    A side's figures are its seeds' means. Each resample draws blocks of utterances and seeds, the
    same for both sides, so that the interval covers both kinds of luck.
    """
    types = sorted({str(name) for outcomes in (*first, *second) for name in outcomes.types})
    # By side, seed, block, type and count.
    counts = np.array(
        [[_aligned(outcomes, types) for outcomes in side] for side in (first, second)]
    )
    random = np.random.default_rng(0)
    blocks, seeds = (_resampling_weights(random, counts.shape[axis]) for axis in (2, 1))
    resampled_f1 = _measures(np.tensordot(blocks, counts, axes=(1, 2)))[..., 2]
    differences = np.einsum("rst,rs->rt", resampled_f1[:, 1] - resampled_f1[:, 0], seeds) / len(
        first
    )
    low, high = np.quantile(differences, [0.025, 0.975], axis=0).tolist()
    totals = counts.sum(axis=2)
    means = _measures(totals).mean(axis=1).tolist()
    return [
        Row(
            name,
            int(totals[0, 0, n, 2]),
            Measures(*means[0][n]),
            Measures(*means[1][n]),
            low[n],
            high[n],
        )
        for n, name in enumerate([*types, None])
    ]


def _aligned(outcomes: Outcomes, types: list[str]) -> NDArray[np.float64]:
    """The counts with a column for each of `types`, and one more for their sum."""
    counts = np.zeros((len(outcomes.counts), len(types) + 1, 3))
    counts[:, [types.index(name) for name in outcomes.types]] = outcomes.counts
    counts[:, -1] = outcomes.counts.sum(axis=1)
    return counts


def _resampling_weights(random: np.random.Generator, size: int) -> NDArray[np.float64]:
    """For each resample, how often each of `size` things was drawn."""
    draws = random.integers(size, size=(_RESAMPLES, size)) + size * np.arange(_RESAMPLES)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)


def _measures(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    right, predicted, labelled = np.moveaxis(counts, -1, 0)
    wholes = np.stack([predicted, labelled, (predicted + labelled) / 2], axis=-1)
    measures: NDArray[np.float64] = right[..., None] / np.maximum(wholes, 0.5)
    return measures
