"""A call made ready for analysis: parsed sentences, and a vector for each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlcore.insights.calls import Call
from mlcore.insights.encoder import Encoder, Vectors
from mlcore.insights.parsing import Sentence, parse
from mlcore.progress import Progress, portion, silent

# Each holds one value per sentence of a call.
Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Transcript:
    sentences: list[Sentence]
    turns: list[int]
    speakers: list[str]
    vectors: Vectors

    def matching(self, pattern: re.Pattern[str]) -> Flags:
        return np.array([bool(pattern.search(sentence.spoken)) for sentence in self.sentences])


def transcribe(
    calls: Sequence[Call], encoder: Encoder, progress: Progress = silent
) -> list[Transcript]:
    parsed = parse((t.text for call in calls for t in call.turns), portion(progress, 0, 0.5))
    texts = list(dict.fromkeys(s.spoken for sentences in parsed.values() for s in sentences))
    vectors = encoder.encode(texts, portion(progress, 0.5, 1))
    row = {text: n for n, text in enumerate(texts)}
    transcripts = []
    for call in calls:
        turns = [n for n, turn in enumerate(call.turns) for _ in parsed[turn.text]]
        sentences = [sentence for turn in call.turns for sentence in parsed[turn.text]]
        speakers = [call.turns[n].speaker for n in turns]
        own = vectors[[row[sentence.spoken] for sentence in sentences]]
        transcripts.append(Transcript(sentences, turns, speakers, own))
    return transcripts
