"""The model as it is served: an ONNX graph, with neither torch nor transformers."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mlcore.errors import InputError
from mlcore.ner.batches import Batch, map_words
from mlcore.ner.windows import Windower

GRAPH = "model.onnx"
_DESCRIPTION = "tagmend.json"
_FORMAT = 1
# Small batches stay in the processor's cache, and measured faster than large ones.
_BATCH_TOKENS = 256


def write_description(folder: Path, tags: Sequence[str], max_tokens: int) -> None:
    description = {"format": _FORMAT, "tags": tags, "max_tokens": max_tokens}
    (folder / _DESCRIPTION).write_text(json.dumps(description))


def graph_inputs(batch: Batch) -> dict[str, NDArray[np.int64]]:
    return {"input_ids": batch.ids, "attention_mask": batch.segments}


class ServedModel:
    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / _DESCRIPTION).read_text())
        if description["format"] > _FORMAT:
            raise InputError("A newer Tagmend wrote this model. Upgrade Tagmend to use it.")
        self.tags: list[str] = description["tags"]
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._windower = Windower(tokenizer, description["max_tokens"])
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH,
            providers=["CPUExecutionProvider"],
            # It would fuse again what `quantising` took apart.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def log_probs(self, utterances: Iterable[Sequence[str]]) -> NDArray[np.float32]:
        """A row per word of `utterances`, in order, and a column per tag."""
        windows = self._windower(utterances)
        logits = np.empty((len(windows.heads), len(self.tags)), dtype=np.float32)
        map_words(windows, self._logits, logits, batch_tokens=_BATCH_TOKENS)
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return logits

    def _logits(self, batch: Batch) -> NDArray[np.float32]:
        logits: NDArray[np.float32] = self._session.run(None, graph_inputs(batch))[0]
        return logits.reshape(-1, len(self.tags))[batch.heads]
