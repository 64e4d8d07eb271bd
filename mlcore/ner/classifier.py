"""A transformer with a tagging head, as it is trained and run in torch."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mlcore.ner.batches import Batch, map_words, packed, padded
from mlcore.ner.dropout import ATTENTION, use_pattern_dropout
from mlcore.ner.hardware import best_device, best_dtype
from mlcore.ner.loading import load_classifier, load_tokenizer
from mlcore.ner.windows import Windower, Windows
from mlcore.progress import Progress, silent

# Architectures that take a mask per pair of tokens and absolute positions, so that windows can
# share a row. The value is the position id of a window's first token.
_FIRST_POSITION = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2}


class Classifier:
    def __init__(self, name: str, tags: Sequence[str], *, max_tokens: int, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self.tags = list(tags)
        self.device = best_device()
        self.model: Any = load_classifier(name, tags).to(self.device)
        # A third of DistilBERT's weights, of which a batch touches almost none.
        self.model.get_input_embeddings().requires_grad_(False)
        # `model` keeps the exact weights, and this copy does the arithmetic. Autocast would
        # convert every weight and most activations on each step.
        self.working: Any = copy.deepcopy(self.model).to(best_dtype(self.device))
        use_pattern_dropout(self.working)
        self.tokenizer = load_tokenizer(name)
        self.max_tokens = min(max_tokens, self.tokenizer.model_max_length)
        self.windower = Windower(self.tokenizer.backend_tokenizer, self.max_tokens)
        self._first_position = _FIRST_POSITION.get(self.model.config.model_type)
        if self._first_position is not None:
            self.working.set_attn_implementation(ATTENTION)

    def training_batch(self, windows: Windows, chosen: NDArray[np.int64]) -> Batch:
        return (padded if self._first_position is None else packed)(windows, chosen)

    def logits(self, batch: Batch) -> torch.Tensor:
        """A row per word of the batch."""
        ids, segments, positions, heads = (
            torch.from_numpy(array).to(self.device)
            for array in (batch.ids, batch.segments, batch.positions, batch.heads)
        )
        if self._first_position is None:
            inputs = {"attention_mask": segments}
        else:
            inputs = {
                "attention_mask": segments[:, None, :, None] == segments[:, None, None, :],
                "position_ids": positions + self._first_position,
            }
        logits: torch.Tensor = self.working(input_ids=ids, **inputs).logits
        return logits.flatten(0, 1)[heads].float()

    @torch.no_grad()
    def log_probs(
        self, utterances: Iterable[Sequence[str]], progress: Progress = silent
    ) -> NDArray[np.float32]:
        """A row per word of `utterances`, in order, and a column per tag."""
        self.working.eval()
        windows = self.windower(utterances)
        out = np.empty((len(windows.heads), len(self.tags)), dtype=np.float32)
        map_words(
            windows,
            lambda batch: self.logits(batch).log_softmax(-1).cpu().numpy(),
            out,
            batch_tokens=2048 if self.device.type == "cpu" else 32768,
            progress=progress,
        )
        return out

    def save(self, folder: Path) -> None:
        """A standard Hugging Face folder."""
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
