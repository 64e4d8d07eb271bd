"""A classifier trained on the user's own calls, from labels that a heuristic supplies."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from mlcore.insights.transcripts import Flags

FEWEST_EXAMPLES = 20
MOST_EXAMPLES = 5000


def learn(calls: Iterable[tuple[NDArray[np.float64], Flags, Flags]]) -> LogisticRegression | None:
    """Each call gives its features, and which rows are examples for and against.

    None when the calls hold too few examples to learn from.
    """
    random = np.random.default_rng(0)
    positive: list[NDArray[np.float64]] = []
    negative: list[NDArray[np.float64]] = []
    for features, is_for, is_against in calls:
        positive.extend(features[is_for])
        # A sample, so that a few long calls do not supply every example.
        negative.extend(random.permutation(features[is_against])[: 20 + 4 * is_for.sum()])
        if len(positive) >= MOST_EXAMPLES or len(negative) >= 4 * MOST_EXAMPLES:
            break
    if min(len(positive), len(negative)) < FEWEST_EXAMPLES:
        return None
    labels = [True] * len(positive) + [False] * len(negative)
    model = LogisticRegression(C=10, max_iter=300, class_weight="balanced")
    return model.fit(np.array(positive + negative), labels)
