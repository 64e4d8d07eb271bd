"""The bottom of the concept funnel: ranking phrases, and merging those that mean the same."""

import math
import re
from collections import Counter

import numpy as np

from mlcore.insights.encoder import unit
from mlcore.insights.phrases import Phrase, Vocabulary
from mlcore.insights.results import Concept, explained
from mlcore.insights.subjects import Meanings, Subject
from mlcore.insights.transcripts import Scores

# For each signal, its value for each of the call's lemmas.
WordSignals = dict[str, dict[str, float]]

CONCEPTS_PER_CALL = 10
SHORTLIST = 80
SAME_MEANING = 0.85
LONGEST_HEAD = 3
# In content words. Beyond it, counts grow reliable and emphasis fades.
SHORT_CALL = 100
WEAKEST_SHARE = 0.5
# The first match counts. Two- and three-word phrases come first, so they head their groups.
PATTERNS = [
    (re.compile(r"[AN]{1,2}N"), 1.0),
    (re.compile(r"Vp?d?[AN]?N"), 0.8),
    (re.compile(r"vp?d?[AN]?N"), 0.6),
    (re.compile(r".*N"), 0.5),
    (re.compile(r"."), 0.2),
]


def rank_concepts(
    phrases: list[Phrase],
    by_word: WordSignals,
    requests: Scores,
    meanings: Meanings,
    weights: dict[str, float],
) -> list[Concept]:
    """`requests` is each sentence's chance of asking for something."""
    signals = [_signals(phrase, by_word, requests) for phrase in phrases]
    scores = np.array([sum(weights[name] * own[name] for name in own) for own in signals])
    shortlist = np.argsort(-scores, kind="stable")[:SHORTLIST].tolist()

    concepts = []
    for group in _merge([phrases[n] for n in shortlist], meanings):
        head, *rest = (phrases[shortlist[n]] for n in group)
        # A group is as strong as its best member, whichever heads it.
        own = signals[shortlist[min(group)]] | {"group": len(rest) / (len(rest) + 3)}
        score, shares = explained({name: weights[name] * own[name] for name in own})
        similar = [phrase.text for phrase in rest]
        concepts.append(Concept(head.text, score, shares, similar, head.mentions, head.key))
    return sorted(concepts, key=lambda concept: -concept.score)


def word_signals(
    subject: Subject, emphasis: dict[str, float], vocabulary: Vocabulary, meanings: Meanings
) -> WordSignals:
    # Counting words, not phrases, credits a phrase with every similar phrase that shares them.
    uses = Counter(lemma for own in subject.lemmas for lemma in own)
    most = math.log1p(max(uses.values()))
    frequency = {lemma: math.log1p(count) / most for lemma, count in uses.items()}
    relevance = np.maximum(meanings.of(list(uses)) @ subject.vector, 0).tolist()
    scale = min(1, SHORT_CALL / uses.total()) / (max(emphasis[lemma] for lemma in uses) or 1)
    return {
        "frequency": frequency,
        "specificity": {lemma: frequency[lemma] * vocabulary.idf(lemma) for lemma in uses},
        "relevance": dict(zip(uses, relevance, strict=True)),
        "emphasis": {lemma: scale * emphasis[lemma] for lemma in uses},
    }


def _signals(phrase: Phrase, by_word: WordSignals, requests: Scores) -> dict[str, float]:
    signals = {}
    for name, values in by_word.items():
        own = [values[lemma] for lemma in phrase.lemmas]
        # The weakest word counts extra, so that it cannot ride on a strong one.
        signals[name] = WEAKEST_SHARE * min(own) + (1 - WEAKEST_SHARE) * sum(own) / len(own)
    sentences = [sentence for sentence, _, _ in phrase.mentions]
    return signals | {
        "pattern": next(value for shape, value in PATTERNS if shape.fullmatch(phrase.shape)),
        "position": 1 / (1 + sentences[0] / 5),
        "request": max(requests[sentence] for sentence in sentences),
    }


def _merge(ranked: list[Phrase], meanings: Meanings) -> list[list[int]]:
    """Groups of indexes, each with its head first."""
    vectors = unit(np.array([meanings.of(phrase.lemmas).sum(axis=0) for phrase in ranked]))
    similarity = vectors @ vectors.T
    groups: dict[int, list[int]] = {}
    said: set[str] = set()
    for n, phrase in enumerate(ranked):
        nearest = max(groups, key=similarity[n].__getitem__, default=n)
        adds_no_word = phrase.text in said or said.issuperset(phrase.lemmas)
        parts = [head for head in groups if set(ranked[head].lemmas) < set(phrase.lemmas)]
        cores = [head for head in parts if len(ranked[head].shape) > 1]
        if groups and (adds_no_word or similarity[n, nearest] > SAME_MEANING):
            groups[nearest].append(n)
        elif cores and len(phrase.shape) > LONGEST_HEAD:
            groups[cores[0]].append(n)
        elif len(groups) < CONCEPTS_PER_CALL:
            # "late fee" takes over from "fee", but "refund of the late fee" only joins it.
            groups[n] = [n, *(member for head in parts for member in groups.pop(head))]
            said.update(phrase.lemmas, [phrase.text])
    return list(groups.values())
