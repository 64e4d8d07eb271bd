"""A frozen encoder's view of each word, read in the context of its call."""

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from mlcore.detect.words import Ints, Words, ranges
from mlcore.ner.batches import Batch, map_words
from mlcore.ner.hardware import best_device, best_dtype
from mlcore.ner.hub import model_folder
from mlcore.ner.loading import load_tokenizer
from mlcore.ner.windows import Windower
from mlcore.progress import Progress

Features = NDArray[np.float16]

_PASSAGE_WORDS = 100
_WINDOW_TOKENS = 256
_LONGEST_ACRONYM = 3


def passage_offsets(words: Words) -> Ints:
    """Where each passage starts, in words. A passage is a run of utterances from one document."""
    offsets, starts, previous = words.offsets.tolist(), [0], 0
    for index, document in enumerate(words.document.tolist()):
        fits = offsets[index + 1] - starts[-1] <= _PASSAGE_WORDS
        if not (document and document == previous and fits):
            starts.append(offsets[index])
        previous = document
    return np.unique(np.array([*starts, offsets[-1]], dtype=np.int32))


class Encoder:
    def __init__(self, name: str, words: Words) -> None:
        self._device = best_device()
        config = transformers.AutoConfig.from_pretrained(
            model_folder(name), trust_remote_code=False
        )
        # The top layers serve the pretraining task. Leaving them out saves time at little cost.
        config.num_hidden_layers -= config.num_hidden_layers // 6
        self._model = transformers.AutoModel.from_pretrained(
            model_folder(name),
            config=config,
            dtype=best_dtype(self._device),
            use_safetensors=True,
            trust_remote_code=False,
        ).to(self._device)
        tokenizer = load_tokenizer(name)
        tokens = min(_WINDOW_TOKENS, tokenizer.model_max_length)
        self._windower = Windower(tokenizer.backend_tokenizer, tokens)
        self._form = words.form
        # A word in capitals falls into many subwords that mean little.
        self._vocabulary = [
            form.title() if form.isupper() and len(form) > _LONGEST_ACRONYM else form
            for form in words.vocabulary
        ]
        alone = self._windower([form] for form in self._vocabulary)
        self._subwords = alone.lengths - tokenizer.num_special_tokens_to_add()

    def __call__(self, starts: Ints, ends: Ints, progress: Progress) -> Features:
        """A row for each word of these passages: the middle layer's state, then the last's."""
        windows = self._windower(
            [self._vocabulary[form] for form in self._form[start:end].tolist()]
            for start, end in zip(starts, ends, strict=True)
        )
        sizes = self._subwords[self._form[ranges(starts, ends)]]
        out = np.empty((len(windows.heads), 2 * self._model.config.hidden_size), np.float16)
        map_words(
            windows,
            lambda batch: self._states(batch, sizes[batch.words]),
            out,
            batch_tokens=1024 if self._device.type == "cpu" else 32768,
            progress=progress,
        )
        return out

    @torch.inference_mode()
    def _states(self, batch: Batch, sizes: NDArray[np.integer]) -> Features:
        """The mean over each word's subwords."""
        firsts = np.cumsum(sizes, dtype=np.int64) - sizes
        subwords = np.repeat(batch.heads - firsts, sizes) + np.arange(sizes.sum())
        ids, mask, places, bags = (
            torch.from_numpy(array).to(self._device)
            for array in (batch.ids, batch.segments, subwords, firsts)
        )
        output = self._model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        layers = output.hidden_states
        states = torch.cat([layers[len(layers) // 2], layers[-1]], dim=-1).flatten(0, 1)
        return torch.nn.functional.embedding_bag(places, states, bags).half().cpu().numpy()
