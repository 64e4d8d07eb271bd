"""Tagging calls with categories that are known only from their descriptions."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import chi2

from mlcore.insights.encoder import Encoder, Vectors, unit
from mlcore.insights.parsing import Sentence, parse, spoken
from mlcore.insights.phrases import Vocabulary
from mlcore.insights.results import Category, explained
from mlcore.insights.subjects import Meanings, Subject

FEATURES_PER_CATEGORY = 200
TAGS_PER_CALL = 3
LOWEST_SCORE = 0.1
SHARE_OF_BEST = 0.3
REASONS = 5


def own_sentences(categories: dict[str, list[str]]) -> list[list[Sentence]]:
    """Each category's name and documents, less the sentences that most categories share."""
    lines = [
        [name.replace("_", " "), *(line for text in texts for line in text.splitlines())]
        for name, texts in categories.items()
    ]
    parsed = parse(chain.from_iterable(lines))
    sentences = [[s for line in own for s in parsed[line]] for own in lines]
    users = Counter(text for own in sentences for text in {s.spoken for s in own})
    return [[s for s in own if users[s.spoken] <= max(1, len(lines) / 2)] for own in sentences]


def select_features(documents: list[list[str]]) -> list[list[str]]:
    """Only the words that tell the documents apart best, by chi-square."""
    words = set(chain.from_iterable(documents))
    limit = FEATURES_PER_CATEGORY * len(documents)
    if len(documents) < 2 or len(words) <= limit:
        return documents
    counter = CountVectorizer(analyzer=list)
    scores, _ = chi2(counter.fit_transform(documents), np.arange(len(documents)))
    kept = set(counter.get_feature_names_out()[np.argsort(-scores, kind="stable")[:limit]])
    return [[word for word in document if word in kept] for document in documents]


def find_categories(
    subjects: Sequence[Subject],
    categories: dict[str, list[str]],
    meanings: Meanings,
    encoder: Encoder,
) -> list[list[Category]]:
    calls = [list(chain.from_iterable(subject.lemmas)) for subject in subjects]
    if not categories or not any(calls):
        return [[] for _ in subjects]
    sentences, vocabulary = own_sentences(categories), Vocabulary([])
    documents = select_features(
        [[w for s in own for w in vocabulary.content(s)] for own in sentences]
    )
    described = encoder.encode([" ".join(s.spoken for s in own) for own in sentences])
    named = encoder.encode([spoken(name.replace("_", " ")) for name in categories])
    centres = unit(2 * described + named)
    # What all the categories have in common says nothing about which one fits.
    centres = unit(centres - centres.sum(axis=0) / (len(centres) + 1))
    vectors = np.array([subject.vector for subject in subjects])

    signals = {"words": word_similarity(calls, documents), "meaning": vectors @ centres.T}
    signals["similar calls"] = _like_calls(vectors, signals["words"] + signals["meaning"], centres)
    scores, names = np.add.reduce(list(signals.values())), list(categories)
    shared = [set(document) for document in documents]
    return [
        [
            Category(
                names[k],
                *explained({name: values[n, k] for name, values in signals.items()}),
                _reasons(calls[n], shared[k], centres[k], meanings),
            )
            for k in np.argsort(-row, kind="stable")[:TAGS_PER_CALL]
            if row[k] >= max(LOWEST_SCORE, SHARE_OF_BEST * row.max())
        ]
        for n, row in enumerate(scores)
    ]


def word_similarity(calls: list[list[str]], documents: list[list[str]]) -> NDArray[np.float32]:
    """The cosine of TF-IDF vectors, for each call and category."""
    tf_idf = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(calls + documents)
    return np.asarray((tf_idf[: len(calls)] @ tf_idf[len(calls) :].T).toarray(), dtype=np.float32)


def _like_calls(vectors: Vectors, scores: NDArray[np.float32], centres: Vectors) -> Vectors:
    """Similarity to the other calls that clearly fit each category.

    Callers do not talk as descriptions are written, but they do talk like one another.
    """
    ranked = np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)
    votes = np.zeros_like(scores)
    votes[np.arange(len(scores)), scores.argmax(axis=1)] = ranked[:, -1] - ranked[:, -2]
    centred = unit(vectors - vectors.sum(axis=0) / (len(vectors) + 20))
    sums = votes.T @ centred + 0.3 * centres
    # A call's own vote is taken out again, or it would only confirm itself.
    dots = centred @ sums.T
    squared_lengths = (sums**2).sum(axis=1) - 2 * votes * dots + votes**2
    return np.asarray((dots - votes) / np.sqrt(np.maximum(squared_lengths, 1e-9)))


def _reasons(call: list[str], shared: set[str], centre: Vectors, meanings: Meanings) -> list[str]:
    """The call's words that the description has too, then those closest to it in meaning."""
    words = list(dict.fromkeys(call))
    pull = meanings.of(words) @ centre + [word in shared for word in words]
    return [words[n] for n in np.argsort(-pull, kind="stable")[:REASONS] if pull[n] > 0.1]
