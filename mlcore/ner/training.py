"""The one training loop."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from mlcore.errors import InputError
from mlcore.ner.checkpoint import Checkpoint
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import Examples
from mlcore.ner.settings import TrainingSettings
from mlcore.progress import Progress, silent

_WARM_UP_SHARE = 0.06
_MAX_GRADIENT_NORM = 1.0


def fine_tune(
    classifier: Classifier,
    examples: Examples,
    settings: TrainingSettings,
    progress: Progress = silent,
    *,
    after_epoch: Callable[[int], None] = lambda epoch: None,
    checkpoint_file: Path | None = None,
) -> None:
    """Train in place. A run that finds its checkpoint goes on from there, to the same result."""
    count = len(examples.windows)
    if not count:
        raise InputError("There are no labelled words to train on.")
    epochs, batch_size = settings.schedule(count)
    steps_per_epoch = math.ceil(count / batch_size)
    steps = epochs * steps_per_epoch
    # A third of DistilBERT's weights, of which a batch touches almost none.
    classifier.model.get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in classifier.model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, weight_decay=0, fused=True)
    checkpoint = Checkpoint(checkpoint_file, optimizer)
    order = None
    for step in range(checkpoint.restore(), steps):
        epoch, place = divmod(step, steps_per_epoch)
        if order is None or place == 0:
            order = np.random.default_rng([settings.seed, epoch]).permutation(count)
            classifier.model.train()
        # Dropout depends on the step alone, and not on where the run was resumed.
        torch.manual_seed(settings.seed * steps + step)
        chosen = order[place * batch_size : (place + 1) * batch_size]
        batch = classifier.training_batch(examples.windows, chosen)
        targets = torch.from_numpy(examples.targets[batch.words]).to(classifier.device)
        torch.nn.functional.cross_entropy(classifier.logits(batch), targets).backward()
        torch.nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * _rate(step, steps)
        optimizer.step()
        optimizer.zero_grad()
        progress((step + 1) / steps, f"Epoch {epoch + 1} of {epochs}")
        if place + 1 == steps_per_epoch:
            after_epoch(epoch + 1)
        checkpoint.save_if_due(step + 1)


def _rate(step: int, steps: int) -> float:
    """The share of the full learning rate: a short linear rise, then a linear fall."""
    warm_up = max(1, round(_WARM_UP_SHARE * steps))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
