"""Labelled utterances as the flat arrays that training and scoring work on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.tags import spans_to_tags
from mlcore.corpus.utterance import Utterance
from mlcore.ner.windows import Windower, Windows


@dataclass(frozen=True)
class Examples:
    windows: Windows
    # Per word: a tag id, or a row of probabilities over the tags.
    targets: NDArray[np.int64] | NDArray[np.float32]


def to_examples(
    utterances: Iterable[Utterance], windower: Windower, tags: Sequence[str]
) -> Examples:
    tag_ids = {tag: index for index, tag in enumerate(tags)}
    targets: list[int] = []

    def words_noting_targets() -> Iterator[list[str]]:
        for utterance in utterances:
            bounds = utterance.bounds()
            targets.extend(tag_ids[tag] for tag in spans_to_tags(bounds, utterance.spans or ()))
            yield [utterance.text[start:end] for start, end in bounds]

    return Examples(windower(words_noting_targets()), np.array(targets, dtype=np.int64))
