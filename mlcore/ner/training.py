"""The one training loop."""

import math
from collections.abc import Iterator

import numpy as np
import torch

from mlcore.errors import InputError
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import Examples
from mlcore.ner.settings import TrainingSettings
from mlcore.progress import Progress, silent

_WARM_UP_SHARE = 0.06
_MAX_GRADIENT_NORM = 1.0


def train_epochs(
    classifier: Classifier,
    examples: Examples,
    settings: TrainingSettings,
    progress: Progress = silent,
) -> Iterator[int]:
    """Train in place, and yield the number of each finished epoch."""
    count = len(examples.windows)
    if not count:
        raise InputError("There are no labelled words to train on.")
    epochs, batch_size = settings.schedule(count)
    steps = epochs * math.ceil(count / batch_size)
    # A third of DistilBERT's weights, of which a batch touches almost none.
    classifier.model.get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in classifier.model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, settings.learning_rate, weight_decay=0, fused=True)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: _rate(step, steps))
    random = np.random.default_rng(settings.seed)
    for epoch in range(1, epochs + 1):
        classifier.model.train()
        order = random.permutation(count)
        for start in range(0, count, batch_size):
            batch = classifier.training_batch(examples.windows, order[start : start + batch_size])
            targets = torch.from_numpy(examples.targets[batch.words]).to(classifier.device)
            torch.nn.functional.cross_entropy(classifier.logits(batch), targets).backward()
            torch.nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
            optimizer.step()
            optimizer.zero_grad()
            scheduler.step()
            progress(scheduler.last_epoch / steps, f"Epoch {epoch} of {epochs}")
        yield epoch


def _rate(step: int, steps: int) -> float:
    """The share of the full learning rate: a short linear rise, then a linear fall."""
    warm_up = max(1, round(_WARM_UP_SHARE * steps))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
