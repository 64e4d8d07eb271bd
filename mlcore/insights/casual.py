"""Casual talk: greetings, thanks, farewells and chat. When in doubt, a sentence is business."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from mlcore.insights.acts import Acts
from mlcore.insights.learning import learn
from mlcore.insights.parsing import stop_words
from mlcore.insights.transcripts import Flags, Scores, Transcript

CASUAL_ACTS = ("greeting", "thanks", "farewell", "chat")
COURTESY = re.compile(
    r"\b(?:hi|hello|hey|thank\w*|\w*bye|good (?:morning|afternoon|evening)|how are you"
    r"|have a \w+ (?:day|time))\b"
)
BUSINESS = re.compile(
    r"\d|\b(?:need\w*|want\w*|name|please|(?:would|i'd) like|like to|(?:can|could|would) you"
    r"|you could|calling (?:about|to|because))\b"
)
THRESHOLD = 0.75
COURTESY_BONUS = 0.3
RUN_BONUS = 0.4
EDGE_SENTENCES = 3
EDGE_TURNS = 5
LONGEST_CLOSING = 25
# What a sentence of each act adds to the evidence that the leave-taking has begun.
CLOSING_EVIDENCE = {
    "farewell": 1.0,
    "thanks": 0.3,
    "greeting": -0.05,
    "acknowledgement": -0.05,
    "chat": -0.2,
    "statement": -0.2,
    "service": -0.2,
    "detail": -0.4,
    "choice": -0.4,
    "request": -3.0,
}


def find_casual(transcripts: Sequence[Transcript], acts: Sequence[Acts]) -> list[Flags]:
    pairs = list(zip(transcripts, acts, strict=True))
    model = learn((_features(transcript), *_examples(transcript, own)) for transcript, own in pairs)
    return [_decide(transcript, own, model) for transcript, own in pairs]


def off_subject(casual: Flags, acts: Acts) -> Flags:
    """What to leave out of concepts. Where nobody asks for anything, the chat is the subject."""
    if (acts["request"][~casual] > 0.9).any():
        return casual
    return casual & (_prior(acts) - acts["chat"] > 0.5)


def counts(transcript: Transcript) -> NDArray[np.float64]:
    """The paper's features: position, then tokens, stop words, entities, persons and places."""
    common, rows = stop_words(), []
    for position, sentence in enumerate(transcript.sentences):
        entities = [word.entity for word in sentence.words if word.entity]
        stops = sum(word.text in common for word in sentence.words)
        named = len(entities), entities.count("PERSON"), entities.count("GPE")
        rows.append((position, len(sentence.words), stops, *named))
    return np.array(rows, dtype=float)


def _features(transcript: Transcript) -> NDArray[np.float64]:
    return np.hstack([0.1 * np.log1p(counts(transcript)), transcript.vectors])


def _prior(acts: Acts) -> Scores:
    return np.asarray(sum(acts[act] for act in CASUAL_ACTS))


def _opens_briefly(transcript: Transcript, acts: Acts) -> bool:
    """A word or two at the very start is most often the local way to say hello."""
    is_brief = len(transcript.sentences[0].spoken.split()) <= 2
    return is_brief and acts["request"][0] + acts["acknowledgement"][0] < 0.3


def _examples(transcript: Transcript, acts: Acts) -> tuple[Flags, Flags]:
    """The paper's labels (openings casual, the rest business), less those that the acts dispute."""
    prior = _prior(acts)
    casual = np.zeros(len(prior), dtype=bool)
    casual[-EDGE_SENTENCES:] = prior[-EDGE_SENTENCES:] > 0.7
    casual[:EDGE_SENTENCES] = prior[:EDGE_SENTENCES] > 0.5
    casual[0] |= _opens_briefly(transcript, acts)
    return casual, ~casual & (prior < 0.3)


def _decide(transcript: Transcript, acts: Acts, model: LogisticRegression | None) -> Flags:
    chance = _prior(acts)
    if model:
        learned = model.predict_proba(_features(transcript))[:, 1]
        chance = (chance + learned) / 2
        if _opens_briefly(transcript, acts):
            chance[0] = max(chance[0], learned[0])
    turns = np.array(transcript.turns)
    # Mid-call, friendly remarks are usually about the matter in hand.
    near_edge = np.minimum(turns, turns[-1] - turns) < EDGE_TURNS
    chance = np.where(transcript.matching(COURTESY), chance + COURTESY_BONUS, chance * near_edge)
    # Small talk comes in runs.
    chance[1:] += RUN_BONUS * (chance[:-1] > THRESHOLD) * (acts["chat"] + acts["greeting"])[1:]
    casual = ((chance > THRESHOLD) | _closing(acts)) & ~transcript.matching(BUSINESS)
    # The "Great!" of "Great! Have a good day."
    return casual | ((acts["acknowledgement"] > 0.5) & np.isin(turns, turns[casual]))


def _closing(acts: Acts) -> Flags:
    """The leave-taking at the end, in which even a bare "okay" is casual."""
    evidence = np.add.reduce([weight * acts[act] for act, weight in CLOSING_EVIDENCE.items()])
    totals = np.cumsum(evidence[::-1][:LONGEST_CLOSING])
    length = int(totals.argmax()) + 1 if totals.max() > 0.8 else 0
    return (np.arange(len(evidence)) >= len(evidence) - length) & (acts["request"] < 0.5)
