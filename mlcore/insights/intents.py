"""Intents: the stretches of a call in which someone says what they want."""

import re
import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.vq import kmeans2

from mlcore.insights.acts import Acts
from mlcore.insights.encoder import Vectors
from mlcore.insights.parsing import Sentence
from mlcore.insights.results import Concept, Intent, explained
from mlcore.insights.subjects import Subject
from mlcore.insights.transcripts import Flags, Scores, Transcript

WISH = re.compile(
    r"\b(?:want\w*|wanna|need\w*|(?:would|i'd) like|like to|looking (?:for|to)|trying to"
    r"|calling (?:about|to|because)|help me|(?:can|could) (?:you|i)|please)\b"
)
CONJUNCTION = re.compile(r"^(?:and|also|but|because|so|or|plus)\b")
STAFF = re.compile(r"(?:agent|advis[eo]r|operator|rep|representative|staff)(?![a-z])", re.I)
MINE = re.compile(r"\b(?:my|i (?:want|need|would like)|i'd like|help me)\b")
YOURS = re.compile(r"\b(?:your|you (?:want|need|like)|help you)\b")
WEIGHTS = {
    "request": 0.4,
    "choice": 0.4,
    "detail": -0.15,
    "wish": 0.1,
    "pattern": 0.03,
    "question": 0.03,
    "concepts": 0.05,
    "summary": 0.03,
    "relevance": 0.2,
    "position": 0.1,
}
LOWEST_SCORE = 0.3
SHARE_OF_BEST = 0.55
LONGEST_SEGMENT = 3
INTENTS_PER_CALL = 6


def find_intents(
    transcript: Transcript,
    acts: Acts,
    casual: Flags,
    questions: Flags,
    subject: Subject,
    concepts: Sequence[Concept],
) -> list[Intent]:
    eligible = ~casual & (acts["acknowledgement"] < 0.5) & ~_serves(transcript, acts)
    mentioned = [sentence for concept in concepts for sentence, _, _ in concept.mentions]
    values = {
        **{act: acts[act] for act in ("request", "choice", "detail")},
        "wish": transcript.matching(WISH),
        "pattern": np.array([has_pattern(sentence) for sentence in transcript.sentences]),
        "question": questions,
        "concepts": np.isin(np.arange(len(casual)), mentioned),
        "summary": summary(transcript.vectors, eligible),
        "relevance": transcript.vectors @ subject.vector,
        "position": 0.3 ** np.maximum(np.cumsum(eligible) - 1, 0),
    }
    signals = {name: weight * values[name] for name, weight in WEIGHTS.items()}
    scores: Scores = np.add.reduce(list(signals.values())) * eligible
    cut_off = max(LOWEST_SCORE, SHARE_OF_BEST * scores.max())

    intents = []
    for segment in segments(transcript, scores >= cut_off, eligible):
        best = max(segment, key=scores.__getitem__)
        text = " ".join(transcript.sentences[n].text for n in segment)
        intents.append(Intent(segment, text, *explained({k: v[best] for k, v in signals.items()})))
    return sorted(intents, key=lambda intent: -intent.score)[:INTENTS_PER_CALL]


def has_pattern(sentence: Sentence) -> bool:
    """The paper's patterns: "nsubj aux root" with gaps allowed, or a pronoun and then "to"."""
    dependencies, tags = (
        iter([getattr(w, kind) for w in sentence.words]) for kind in ("dep", "tag")
    )
    return all(dep in dependencies for dep in ("nsubj", "aux", "ROOT")) or (
        any(tag in ("PRP", "PRP$") for tag in tags) and "TO" in tags
    )


def summary(vectors: Vectors, among: Flags) -> Flags:
    """The sentences nearest to the centres of a k-means clustering."""
    rows, chosen = np.flatnonzero(among), np.zeros(len(among), dtype=bool)
    if len(rows):
        starts = rows[:: max(5, len(rows) // 5)]
        with warnings.catch_warnings(action="ignore"):  # an empty cluster does no harm
            centres, _ = kmeans2(vectors[rows], vectors[starts], iter=4, minit="matrix")
        chosen[rows[(vectors[rows] @ centres.T).argmax(axis=0)]] = True
    return chosen


def segments(transcript: Transcript, chosen: Flags, eligible: Flags) -> Iterator[list[int]]:
    """Runs of one speaker's chosen sentences, with those that carry on from a conjunction."""
    carries_on = eligible & transcript.matching(CONJUNCTION)
    segment: list[int] = []
    for n, speaker in enumerate(transcript.speakers):
        if segment:
            is_open = len(segment) < LONGEST_SEGMENT and speaker == transcript.speakers[n - 1]
            same_turn = transcript.turns[n] == transcript.turns[n - 1]
            if is_open and (carries_on[n] or (chosen[n] and same_turn)):
                segment.append(n)
                continue
            yield segment
        segment = [n] if chosen[n] else []
    if segment:
        yield segment


def _serves(transcript: Transcript, acts: Acts) -> Flags:
    """The sentences of whoever answers the call, known by name or by talking of "your" affairs."""
    names, speaker = np.unique(transcript.speakers, return_inverse=True)
    is_staff = np.array([bool(STAFF.match(name)) for name in names])
    if not is_staff.any():
        asks = np.bincount(speaker, acts["request"] + transcript.matching(MINE))
        serves = np.bincount(speaker, acts["service"] + 2 * transcript.matching(YOURS))
        share = (asks + 0.5) / (asks + serves + 1)
        is_staff = share < share.max() - 0.2
    return np.asarray(is_staff[speaker] & ~is_staff.all())
