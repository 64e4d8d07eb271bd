"""As much text as a size needs, from a labelled file and a file of calls."""

import random
from collections import defaultdict
from itertools import accumulate, cycle

from mlcore.corpus.formats import read_utterances, write_utterances
from mlcore.corpus.spans import Span
from mlcore.corpus.utterance import Utterance

TURNS_IN_A_CALL = 40
_WRONG_TYPES = 0.05
_OTHER_WORDS = 0.1
_VENDORS = 12


def varied_utterances(file):
    """The file, then copies without end in which a tenth of the words and half the names differ."""
    rng, source = random.Random(0), [_pieces(u) for u in read_utterances(file)]
    words = defaultdict(list)
    for pieces in source:
        for phrase, label in pieces:
            words[label] += phrase
    types = sorted(label for label in words if label)

    def varied(phrase, label):
        if rng.random() < (0.5 if label else _OTHER_WORDS):
            phrase = [*phrase[:-1], rng.choice(words[label])]
        return phrase, rng.choice(types) if label and rng.random() < _WRONG_TYPES else label

    for number, pieces in enumerate(cycle(source)):
        call = number // TURNS_IN_A_CALL
        yield _joined(
            pieces if number < len(source) else [varied(*piece) for piece in pieces],
            document=call_name(call),
            speaker=("agent", "customer")[number % 2],
            annotator=f"vendor-{call % _VENDORS}",
        )


def call_name(number):
    return f"call-{number}"


def save(utterances, path):
    """In the format that the suffix names."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(write_utterances(utterances, path.suffix[1:].replace("txt", "text")))
    return path


def _pieces(utterance):
    """Each entity's words with its type, and each other word with None."""
    pieces, done = [], 0
    for start, end, label in [*utterance.spans, (len(utterance.text), 0, None)]:
        pieces += [([word], None) for word in utterance.text[done:start].split()]
        pieces += [(utterance.text[start:end].split(), label)] if label else []
        done = end
    return pieces


def _joined(pieces, **details):
    phrases = [" ".join(words) for words, _ in pieces]
    ends = accumulate(len(phrase) + 1 for phrase in phrases)
    spans = tuple(
        Span(end - 1 - len(phrase), end - 1, label)
        for phrase, end, (_, label) in zip(phrases, ends, pieces, strict=True)
        if label
    )
    return Utterance(" ".join(phrases), spans, **details)
