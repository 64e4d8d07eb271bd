"""Distil, then fine-tune: a teacher's probabilities on unlabelled text are a student's targets."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.utterance import Utterance
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import Examples
from mlcore.progress import Progress, silent


def pseudo_label(
    teacher: Classifier, texts: Iterable[str], progress: Progress = silent
) -> NDArray[np.float16]:
    """A row of tag probabilities per word. Words, unlike subwords, are the same for any model."""
    return np.exp(teacher.log_probs(_words(texts), progress)).astype(np.float16)


def pseudo_examples(
    student: Classifier, texts: Iterable[str], shards: Sequence[NDArray[np.float16]]
) -> Examples:
    """`shards` are the pseudo-labels of `texts`, in order."""
    return Examples(student.windower(_words(texts)), np.concatenate(shards, dtype=np.float32))


def _words(texts: Iterable[str]) -> Iterable[list[str]]:
    return (Utterance(text).words() for text in texts)
