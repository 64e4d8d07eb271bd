"""Trainings whose test results are kept on disk, since each takes minutes."""

from mlcore.corpus.tags import tag_set
from mlcore.ner.classifier import Classifier
from mlcore.ner.comparison import compare
from mlcore.ner.examples import to_examples
from mlcore.ner.outcomes import Outcomes
from mlcore.ner.prediction import as_running_text, predict
from mlcore.ner.settings import TrainingSettings
from mlcore.ner.training import fine_tune


class Trials:
    def __init__(self, folder, types, test):
        self._folder, self._tags, self._test = folder, tag_set(types), test

    def run(self, name, utterances, seed, adjust=lambda examples: examples):
        """The outcomes of a training with the default settings."""
        folder = self._folder / f"{name}-seed{seed}"
        if not folder.exists():
            settings = TrainingSettings(seed=seed)
            model = Classifier(
                settings.model, self._tags, max_tokens=settings.max_tokens, seed=seed
            )
            examples = to_examples(map(as_running_text, utterances), model.windower, self._tags)
            fine_tune(model, adjust(examples), settings)
            result = outcomes(model, self._test)
            folder.mkdir()
            result.save(folder)
        return Outcomes.load(folder)


def outcomes(tagger, test):
    predicted = [prediction.spans for prediction in predict(tagger, (u.text for u in test))]
    return Outcomes.of(range(len(test)), test, predicted)


def describe(first, second):
    """Both sides are lists of outcomes, one for each seed."""
    lines = [
        f"  {row.type or 'Overall':10}{100 * row.first.f1:7.2f}{100 * row.second.f1:7.2f}"
        f"{100 * row.difference:+7.2f}  ({100 * row.low:+.2f} to {100 * row.high:+.2f})"
        for row in compare(first, second)
    ]
    pairs = (compare([one], [other])[-1] for one, other in zip(first, second, strict=True))
    seeds = ", ".join(f"{100 * row.first.f1:.2f} to {100 * row.second.f1:.2f}" for row in pairs)
    return "\n".join([*lines, f"  By seed: {seeds}"])
