"""The paper's Algorithm 1, lines 2 to 6: fine-tune on the other folds, and predict this one."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.tags import tag_set
from mlcore.corpus.utterance import Utterance
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import to_examples
from mlcore.ner.settings import TrainingSettings
from mlcore.ner.training import fine_tune
from mlcore.progress import Progress, portion, silent


def predict_fold(
    utterances: Iterable[Utterance],
    types: Sequence[str],
    in_fold: NDArray[np.bool_],
    settings: TrainingSettings,
    progress: Progress = silent,
) -> NDArray[np.float32]:
    """Log-probabilities for each word of the utterances `in_fold`. Reads `utterances` twice."""
    tags = tag_set(types)
    classifier = Classifier(
        settings.model, tags, max_tokens=settings.max_tokens, seed=settings.seed
    )
    others = (u for u, held_out in zip(utterances, in_fold, strict=True) if not held_out)
    examples = to_examples(others, classifier.windower, tags)
    fine_tune(classifier, examples, settings, portion(progress, 0, 0.98))
    fold = (u.words() for u, held_out in zip(utterances, in_fold, strict=True) if held_out)
    return classifier.log_probs(fold, portion(progress, 0.98, 1))
