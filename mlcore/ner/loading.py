"""Loading a transformer and its tokenizer."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from mlcore.ner.hub import model_folder

# Loading reports that the new head is untrained, which is the point of fine-tuning.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_tokenizer(name: str) -> Any:
    # Byte-level tokenizers (RoBERTa, LUKE) need the space to see a lone word as a whole word.
    return transformers.AutoTokenizer.from_pretrained(
        model_folder(name), add_prefix_space=True, trust_remote_code=False
    )


def load_classifier(name: str, tags: Sequence[str]) -> Any:
    """The model with a head for `tags`: its own if that has the right size, else a new one."""
    return transformers.AutoModelForTokenClassification.from_pretrained(
        model_folder(name),
        id2label=dict(enumerate(tags)),
        label2id={tag: index for index, tag in enumerate(tags)},
        ignore_mismatched_sizes=True,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
    )
