"""Grouping like intents and concepts across calls, so that they can be counted."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from mlcore.insights.encoder import Vectors, unit
from mlcore.insights.results import Concept, Intent

# Clustering takes quadratic time, so a sample sets the groups and the rest join the nearest.
SAMPLE = 3000
SIMILAR = 0.5


def group_concepts(concepts: Sequence[Concept]) -> None:
    """Each comes with its lemmas as its group, and leaves with their commonest wording."""
    wordings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for concept in concepts:
        wordings[concept.group][concept.phrase] += 1
    for concept in concepts:
        concept.group = wordings[concept.group].most_common(1)[0][0]


def group_intents(intents: Sequence[Intent], vectors: Vectors) -> None:
    """Names each intent's group after its most typical member."""
    for intent in intents:
        intent.group = intent.text
    if len(intents) < 2:
        return
    sample = np.random.default_rng(0).permutation(len(intents))[:SAMPLE]
    clustering = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=1 - SIMILAR
    )
    labels = clustering.fit_predict(vectors[sample])
    groups = [sample[labels == label] for label in range(labels.max() + 1)]
    centres = unit(np.array([vectors[rows].sum(axis=0) for rows in groups]))
    names = [
        intents[rows[(vectors[rows] @ centre).argmax()]].text
        for rows, centre in zip(groups, centres, strict=True)
    ]
    clustered = dict(zip(sample.tolist(), labels.tolist(), strict=True))
    for row, intent in enumerate(intents):
        if row in clustered:
            intent.group = names[clustered[row]]
        elif (similarity := centres @ vectors[row]).max() >= SIMILAR:
            intent.group = names[similarity.argmax()]
