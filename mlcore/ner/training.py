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
    updater = _Updater(classifier)
    checkpoint = Checkpoint(checkpoint_file, updater.optimizer)
    done, order = checkpoint.restore(), None
    updater.refresh_working_copy()
    for step in range(done, steps):
        epoch, place = divmod(step, steps_per_epoch)
        if order is None or place == 0:
            order = np.random.default_rng([settings.seed, epoch]).permutation(count)
            classifier.working.train()
        # Dropout depends on the step alone, and not on where the run was resumed.
        torch.manual_seed(settings.seed * steps + step)
        chosen = order[place * batch_size : (place + 1) * batch_size]
        batch = classifier.training_batch(examples.windows, chosen)
        targets = torch.from_numpy(examples.targets[batch.words]).to(classifier.device)
        torch.nn.functional.cross_entropy(classifier.logits(batch), targets).backward()
        updater.step(settings.learning_rate * _rate(step, steps))
        progress((step + 1) / steps, f"Epoch {epoch + 1} of {epochs}")
        if place + 1 == steps_per_epoch:
            after_epoch(epoch + 1)
        checkpoint.save_if_due(step + 1)


class _Updater:
    """Applies the working copy's gradients to the exact weights, in which small updates add up."""

    def __init__(self, classifier: Classifier) -> None:
        self._exact, self._working = (
            [weight for weight in model.parameters() if weight.requires_grad]
            for model in (classifier.model, classifier.working)
        )
        # Kept from step to step: fresh memory costs more than the copying does.
        self._gradients = [torch.zeros_like(weight) for weight in self._exact]
        self.optimizer = torch.optim.AdamW(self._exact, weight_decay=0, fused=True)

    def step(self, learning_rate: float) -> None:
        for exact, working, room in zip(self._exact, self._working, self._gradients, strict=True):
            # Some weights, such as LUKE's for linked entities, take no part in tagging.
            exact.grad = None if working.grad is None else room.copy_(working.grad)
            working.grad = None
        torch.nn.utils.clip_grad_norm_(self._exact, _MAX_GRADIENT_NORM)
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.refresh_working_copy()

    def refresh_working_copy(self) -> None:
        for exact, working in zip(self._exact, self._working, strict=True):
            working.data.copy_(exact.data)


def _rate(step: int, steps: int) -> float:
    """The share of the full learning rate: a short linear rise, then a linear fall."""
    warm_up = max(1, round(_WARM_UP_SHARE * steps))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
