"""How often the audit's 95% interval holds the true number of wrong utterances.

Reviews are simulated from each set's clean labels. "Alone" is an audit with no other review.
In "beside review", a review that finds errors far more often than chance, and that follows the
audit's findings to their neighbours, mends about half of the errors after the draw.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from mlcore.corpus.formats import read_utterances
from mlcore.review.estimates import estimate_wrong, still_wrong

SETS = [
    ("noisebench", "expert"),
    ("noisebench", "crowdbest"),
    ("noisebench", "crowd"),
    ("btc", "crowd"),
]
SIZES = [100, 400, 1000]


def wrong_utterances(folder, name):
    noisy, clean = (read_utterances(folder / f"train.{side}.conll") for side in (name, "clean"))
    return np.array([one.spans != other.spans for one, other in zip(noisy, clean, strict=True)])


@cache
def intervals(population, size, found):
    """Ours, and the width of the exact binomial (Clopper-Pearson) one, in utterances."""
    exact = binomtest(found, size).proportion_ci(method="exact")
    ours = estimate_wrong(population=population, sample=size, found=found)
    return ours, population * (exact.high - exact.low)


def trial(wrong, size, rng):
    sample = rng.choice(len(wrong), size, replace=False)
    found = sample[wrong[sample]]
    at_draw, exact_width = intervals(len(wrong), size, len(found))
    alone = np.zeros(len(wrong), bool)
    alone[sample] = True
    beside = alone | (rng.random(len(wrong)) < np.where(wrong, 0.45, 0.03))
    beside[np.minimum(found + 1, len(wrong) - 1)] = True
    covered = []
    for read in (alone, beside):
        left = still_wrong(
            at_draw, mended=(wrong & read).sum(), partly_mended=0, unread=(~read).sum()
        )
        covered.append(left.low <= (wrong & ~read).sum() <= left.high)
    return *covered, (at_draw.high - at_draw.low) / exact_width


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds noisebench/ and btc/")
    parser.add_argument("--trials", type=int, default=10_000)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    print("| Set | Wrong | Sample | Covers, alone | Beside review | Width, mean | Widest |")
    print("|---|---|---|---|---|---|---|")
    for folder, name in SETS:
        wrong = wrong_utterances(options.data / folder, name)
        for size in SIZES:
            trials = np.array([trial(wrong, size, rng) for _ in range(options.trials)])
            alone, beside, width = trials.mean(axis=0)
            print(
                f"| {folder} {name} | {wrong.mean():.1%} | {size:,} | {alone:.1%} | {beside:.1%} "
                f"| {width:.2f} | {trials[:, 2].max():.2f} |"
            )


if __name__ == "__main__":
    main()
