"""The groups of words within which one verdict says something about the others.

A new signal is one line in `_members` and its strength in `STRENGTHS`.
"""

import numpy as np

from mlcore.detect.words import Ints, Words
from mlcore.ner.decoding import type_of

# How far verdicts are expected to move a group's log-odds: the spread of its prior.
STRENGTHS = {
    "word": 1.0,
    "word and type": 1.3,
    "word and document": 1.0,
    "document": 0.5,
    "document and type": 1.0,
    "annotator": 0.5,
    "annotator and type": 0.7,
    "word before and type": 0.7,
    "word after and type": 0.7,
    "capital and type": 0.5,
    "tags around": 0.7,
}

# Utterances that stand together in a file were mostly labelled together. Runs of these lengths
# stand in for documents and annotators that the file does not name.
_DOCUMENT_RUN = 20
_ANNOTATOR_RUN = 100


def group_numbers(words: Words, rows: Ints) -> Ints:
    """A column per kind of group, for the words `rows`. No two columns share a number."""
    members = _members(words, rows)
    numbers = np.empty((len(rows), len(STRENGTHS)), dtype=np.int32)
    used = 0
    for column, name in enumerate(STRENGTHS):
        key = np.zeros(len(rows), dtype=np.int64)
        for part in members[name]:
            key = key * (int(part.max()) + 1) + part
        distinct, inverse = np.unique(key, return_inverse=True)
        numbers[:, column] = inverse + used
        used += len(distinct)
    return numbers


def _members(words: Words, rows: Ints) -> dict[str, list[Ints]]:
    """For each kind of group, what its members have in common."""
    utterance, word, tag = words.utterance[rows], words.lower[rows], words.given[rows]
    given_type = type_of(tag)
    document = _named_or_run(words.document, _DOCUMENT_RUN)[utterance]
    annotator = _named_or_run(words.annotator, _ANNOTATOR_RUN)[utterance]
    capital = np.array([form[:1].isupper() for form in words.vocabulary], dtype=np.int32)

    def beside(values: Ints, step: int) -> Ints:
        """The neighbour's value plus one, or 0 at the edge of the utterance."""
        place = rows + step
        inside = (words.offsets[utterance] <= place) & (place < words.offsets[utterance + 1])
        return np.where(inside, values.take(place, mode="clip") + 1, 0)

    return {
        "word": [word],
        "word and type": [word, given_type],
        "word and document": [word, document],
        "document": [document],
        "document and type": [document, given_type],
        "annotator": [annotator],
        "annotator and type": [annotator, given_type],
        "word before and type": [beside(words.lower, -1), given_type],
        "word after and type": [beside(words.lower, 1), given_type],
        "capital and type": [capital[words.form[rows]], given_type],
        "tags around": [beside(words.given, -1) // 2, tag, beside(words.given, 1)],
    }


def _named_or_run(named: Ints, run: int) -> Ints:
    return np.where(named > 0, named, named.max() + 1 + np.arange(len(named)) // run)
