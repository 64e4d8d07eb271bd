"""The sentence encoder: texts in, unit vectors out."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from mlcore.ner.batches import Batch, map_words, sorted_batches
from mlcore.ner.hardware import best_device, best_dtype
from mlcore.ner.hub import model_folder
from mlcore.ner.loading import load_tokenizer
from mlcore.ner.windows import Windower, Windows
from mlcore.progress import Progress, silent

Vectors = NDArray[np.float32]
MAX_TOKENS = 128
BATCH_TOKENS = 1024


def unit(vectors: NDArray[np.floating]) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)


class Encoder:
    def __init__(self, name: str, *, trainable: bool = False) -> None:
        self.device = best_device()
        self.tokenizer = load_tokenizer(name)
        self.model = transformers.AutoModel.from_pretrained(
            model_folder(name),
            dtype=torch.float32 if trainable else best_dtype(self.device),
            use_safetensors=True,
            trust_remote_code=False,
        ).to(self.device)
        self.width: int = self.model.config.hidden_size
        self._windower = Windower(self.tokenizer.backend_tokenizer, MAX_TOKENS)

    def windows(self, texts: Sequence[str]) -> Windows:
        return self._windower(text.split() or ["."] for text in texts)

    def pool(self, batch: Batch) -> torch.Tensor:
        """For each row, the sum of its tokens' states."""
        return self._states(batch).sum(dim=1)

    @torch.inference_mode()
    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        windows = self.windows(texts)
        text_of_word = np.repeat(np.arange(len(texts)), [len(t.split()) or 1 for t in texts])
        sums, done = np.zeros((len(texts), self.width), dtype=np.float32), 0
        for batch in sorted_batches(windows, BATCH_TOKENS):
            # A long text has several windows, which add up.
            _, first_words = np.unique(batch.heads // batch.ids.shape[1], return_index=True)
            np.add.at(sums, text_of_word[batch.words[first_words]], self.pool(batch).cpu().numpy())
            done += int(np.count_nonzero(batch.segments))
            progress(done / len(windows.ids), "Encoding sentences")
        return unit(sums)

    @torch.inference_mode()
    def pulls(self, texts: Sequence[Sequence[str]], progress: Progress = silent) -> Vectors:
        """For each word of the texts in turn, how much of its passage's vector it supplies."""

        def forward(batch: Batch) -> Vectors:
            states = self._states(batch).cpu().numpy()
            along = np.einsum("rtw,rw->rt", states, unit(states.sum(axis=1)))
            return np.asarray(along.ravel()[batch.heads])

        windows = self._windower(texts)
        pulls = np.zeros(len(windows.heads), dtype=np.float32)
        map_words(windows, forward, pulls, batch_tokens=BATCH_TOKENS, progress=progress)
        return pulls

    def _states(self, batch: Batch) -> torch.Tensor:
        """Zero where a row is padded."""
        ids, mask = (torch.from_numpy(a).to(self.device) for a in (batch.ids, batch.segments))
        states: torch.Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return states.float() * mask[..., None]
