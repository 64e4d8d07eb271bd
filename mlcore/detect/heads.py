"""The fast method's models: a small tagging head per fold, on frozen features."""

import math

import numpy as np
import torch
from numpy.typing import NDArray

from mlcore.detect.features import Features
from mlcore.detect.scores import Floats
from mlcore.detect.words import Ints, Words
from mlcore.ner.hardware import best_device, best_dtype
from mlcore.progress import Progress

_HIDDEN = 256
_DROPOUT = 0.2
_EPOCHS = 3
_MIN_STEPS = 150
_WARMUP_STEPS = 10
_BATCH_SIZE = 256
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.05
# Frequent words that are never in an entity teach little, so an epoch takes only a share of them.
_FREQUENT = 5
_EASY_SHARE = 0.125
_ROWS_AT_ONCE = 8192


class Heads:
    def __init__(self, words: Words, fold_of: NDArray[np.int64], sample: Features) -> None:
        self._words, self._fold_of = words, fold_of
        self._device = best_device()
        self._dtype = best_dtype(self._device)
        some = torch.from_numpy(sample[:: math.ceil(len(sample) / _ROWS_AT_ONCE)]).float()
        self._mean, self._spread = some.mean(dim=0), some.std(dim=0, correction=0) + 1e-5
        self._heads: list[torch.nn.Module] = []

    def standardise(self, features: Features) -> None:
        """In place, since the features are most of a scan's memory."""
        for block in torch.from_numpy(features).split(_ROWS_AT_ONCE):
            block.copy_(block.float().sub_(self._mean).div_(self._spread))

    def train(self, rows: Ints, features: Features, seed: int, progress: Progress) -> None:
        torch.manual_seed(seed)
        random = np.random.default_rng(seed)
        counts = self._words.type_counts
        easy = (counts[:, 0] >= _FREQUENT) & ~counts[:, 1:].any(axis=1)
        share = np.where(easy[self._words.lower[rows]], _EASY_SHARE, 1).astype(np.float32)
        fold_of, folds = self._fold_of[self._words.utterance[rows]], int(self._fold_of.max()) + 1
        for fold in range(folds):
            progress(fold / folds, f"Training the head of fold {fold + 1}")
            others = np.flatnonzero(fold_of != fold)
            batches = _batches(others, share[others], random)
            self._heads.append(self._fit(features, self._words.current[rows], share, batches))

    @torch.no_grad()
    def log_probs(self, rows: Ints, features: Features) -> Floats:
        """Each word's prediction, by the head that did not train on its fold."""
        out = np.empty((len(rows), 2 * len(self._words.types) + 1), dtype=np.float32)
        fold_of = self._fold_of[self._words.utterance[rows]]
        for fold, head in enumerate(self._heads):
            held_out = np.flatnonzero(fold_of == fold)
            for first in range(0, len(held_out), _ROWS_AT_ONCE):
                block = held_out[first : first + _ROWS_AT_ONCE]
                out[block] = self._logits(head, features[block]).log_softmax(-1).cpu().numpy()
        return out

    def _fit(
        self, features: Features, tags: Ints, share: Floats, batches: list[NDArray[np.int64]]
    ) -> torch.nn.Module:
        head = torch.nn.Sequential(
            torch.nn.Linear(features.shape[1], _HIDDEN),
            torch.nn.GELU(),
            torch.nn.Dropout(_DROPOUT),
            torch.nn.Linear(_HIDDEN, 2 * len(self._words.types) + 1),
        ).to(self._device)
        optimizer = torch.optim.AdamW(head.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
        for step, batch in enumerate(batches):
            pace = min((step + 1) / _WARMUP_STEPS, 1 - step / len(batches))
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * pace
            targets = torch.from_numpy(tags[batch]).to(self._device, torch.int64)
            logits = self._logits(head, features[batch])
            losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
            optimizer.zero_grad()
            (losses / torch.from_numpy(share[batch]).to(self._device)).mean().backward()
            optimizer.step()
        return head.eval()

    def _logits(self, head: torch.nn.Module, features: Features) -> torch.Tensor:
        inputs = torch.from_numpy(features).to(self._device, self._dtype)
        bf16 = self._dtype == torch.bfloat16
        with torch.autocast(self._device.type, torch.bfloat16, enabled=bf16):
            logits: torch.Tensor = head(inputs)
        return logits.float()


def _batches(
    rows: NDArray[np.int64], share: Floats, random: np.random.Generator
) -> list[NDArray[np.int64]]:
    """Shuffled epochs, in which each row has its `share` of a chance to appear."""
    if not len(rows):
        return []
    epochs = max(_EPOCHS, min(_MIN_STEPS, math.ceil(_MIN_STEPS * _BATCH_SIZE / share.sum())))
    taken = [random.permutation(rows[random.random(len(rows)) < share]) for _ in range(epochs)]
    order = np.concatenate(taken)
    return [order[first : first + _BATCH_SIZE] for first in range(0, len(order), _BATCH_SIZE)]
