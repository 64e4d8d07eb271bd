"""What each call's business talk is about, as words and as a direction in the encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.insights.encoder import Encoder, Vectors, unit
from mlcore.insights.phrases import Vocabulary
from mlcore.insights.transcripts import Flags, Transcript


@dataclass(frozen=True, slots=True)
class Subject:
    lemmas: list[list[str]]  # each sentence's content words; none for casual talk
    vector: Vectors


def find_subject(transcript: Transcript, casual: Flags, vocabulary: Vocabulary) -> Subject:
    lemmas = [
        [] if is_casual else vocabulary.content(sentence)
        for sentence, is_casual in zip(transcript.sentences, casual, strict=True)
    ]
    substance = np.sqrt([sum(map(vocabulary.idf, own)) for own in lemmas])
    # People say early on why they are calling.
    earliness = 1 + 3 / (1 + np.arange(len(lemmas)) / 5)
    return Subject(lemmas, unit((substance * earliness) @ transcript.vectors))


class Meanings:
    """A vector for each content word. A phrase's is the sum of its words', and so costs nothing."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Vectors] = {}
        self._shared = np.zeros(encoder.width, dtype=np.float32)

    def add(self, subjects: Sequence[Subject]) -> None:
        lemmas = {lemma for subject in subjects for own in subject.lemmas for lemma in own}
        new = sorted(lemmas - self._vectors.keys())
        vectors = self._encoder.encode(new)
        if not self._vectors:
            # Lone words all share one direction, which says only that they are lone words.
            self._shared = vectors.sum(axis=0) / (len(new) + 20)
        self._vectors.update(zip(new, unit(vectors - self._shared), strict=True))

    def of(self, lemmas: Sequence[str]) -> Vectors:
        rows = [self._vectors[lemma] for lemma in lemmas]
        return np.array(rows, dtype=np.float32).reshape(len(rows), self._encoder.width)
