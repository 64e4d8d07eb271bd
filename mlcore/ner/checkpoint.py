"""Saving a training run as it goes, so that a crash costs minutes and not hours."""

import os
import time
from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from mlcore.errors import InputError

SAVE_EVERY_SECONDS = 300.0
_FORMAT = 1


class Checkpoint:
    """The trained weights and their optimizer's state. With no path, it does nothing."""

    def __init__(self, path: Path | None, optimizer: torch.optim.Optimizer) -> None:
        self._path = path
        self._optimizer = optimizer
        self._weights: list[torch.Tensor] = optimizer.param_groups[0]["params"]
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Load what was saved, and return the number of steps that were done."""
        stored = load_file(self._path) if self._path and self._path.exists() else {}
        if not stored:
            return 0
        if stored.pop("format") > _FORMAT:
            raise InputError("A newer Tagmend began this training. Upgrade this worker, and retry.")
        steps = int(stored.pop("steps"))
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in stored.items():
            index, name = key.split(".")
            if name == "weight":
                self._weights[int(index)].data.copy_(tensor)
            else:
                state[int(index)][name] = tensor
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        return steps

    def save_if_due(self, steps: int) -> None:
        if self._path is None or time.monotonic() - self._saved_at < SAVE_EVERY_SECONDS:
            return
        tensors = {"format": torch.tensor(_FORMAT), "steps": torch.tensor(steps)}
        for index, weight in enumerate(self._weights):
            for name, tensor in {"weight": weight.data, **self._optimizer.state[weight]}.items():
                tensors[f"{index}.{name}"] = tensor
        draft = self._path.with_suffix(f".{os.getpid()}")
        save_file(tensors, draft)
        draft.replace(self._path)
        self._saved_at = time.monotonic()
