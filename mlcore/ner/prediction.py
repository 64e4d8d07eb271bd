"""Tagging running text, with the trained model or the one that is served."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.spans import Spans, spans_to_dicts
from mlcore.corpus.tags import tags_to_spans
from mlcore.corpus.tokens import Bounds, find_bounds
from mlcore.corpus.utterance import Utterance
from mlcore.ner.decoding import decode

# Utterances sorted by length together: enough for little padding, and few enough to stream.
_CHUNK = 2000


class Tagger(Protocol):
    tags: list[str]

    def log_probs(self, utterances: Iterable[Sequence[str]]) -> NDArray[np.float32]: ...


class Prediction(NamedTuple):
    text: str
    spans: Spans
    # For each span, the probability of its least likely tag.
    confidences: list[float]
    # The same for the whole utterance, words outside spans included.
    certainty: float

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(spans_to_dicts(self.spans), self.confidences, strict=True)
        spans = [{**span, "confidence": round(confidence, 4)} for span, confidence in pairs]
        return {"text": self.text, "spans": spans}


def as_running_text(utterance: Utterance) -> Utterance:
    """Without its file's tokens. A model must learn on the tokens that it will meet in use."""
    return replace(utterance, tokens=None)


def predict(tagger: Tagger, texts: Iterable[str]) -> Iterator[Prediction]:
    """A prediction for each text, in order."""
    stream = iter(texts)
    while chunk := list(islice(stream, _CHUNK)):
        bounds = [find_bounds(text) for text in chunk]
        starts = [0, *accumulate(map(len, bounds))]
        log_probs = tagger.log_probs(
            [text[start:end] for start, end in words]
            for text, words in zip(chunk, bounds, strict=True)
        )
        for text, words, start, end in zip(chunk, bounds, starts, starts[1:], strict=False):
            yield _prediction(text, words, tagger.tags, log_probs[start:end])


def _prediction(
    text: str, bounds: Bounds, names: list[str], log_probs: NDArray[np.float32]
) -> Prediction:
    ids = decode(log_probs)
    tags = [names[index] for index in ids]
    scores = [log_probs.item(word, index) for word, index in enumerate(ids)]
    weakest: list[float] = []
    for tag, score in zip(tags, scores, strict=True):
        if tag[0] == "B":
            weakest.append(score)
        elif tag[0] == "I":
            weakest[-1] = min(weakest[-1], score)
    confidences = [math.exp(score) for score in weakest]
    certainty = math.exp(min(scores, default=0))
    return Prediction(text, tags_to_spans(bounds, tags), confidences, certainty)
