"""Adapting the encoder to the user's calls: it learns which passages come from the same call."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mlcore.errors import InputError
from mlcore.insights.calls import Call
from mlcore.insights.encoder import Encoder
from mlcore.insights.parsing import spoken
from mlcore.ner.batches import padded
from mlcore.ner.hardware import best_dtype
from mlcore.progress import Progress, silent

FEWEST_CALLS = 20
PASSAGE_WORDS = 20
BATCH_CALLS = 32
MOST_STEPS = 150
LEARNING_RATE = 2e-5
TEMPERATURE = 0.05


def adapt(
    calls: Sequence[Call], name: str, folder: Path, progress: Progress = silent
) -> dict[str, float]:
    """Saves the adapted encoder in `folder`.

    Returns how often, before and after, a passage of a held-out call finds another of that call.
    """
    random = np.random.default_rng(0)
    usable = [passages for passages in map(_passages, calls) if len(passages) > 1]
    if len(usable) < FEWEST_CALLS:
        raise InputError(
            f"Adapting the encoder needs {FEWEST_CALLS} calls of {PASSAGE_WORDS * 3 // 2} words "
            f"or more, and there are {len(usable)}. Import more calls."
        )
    held_out = usable[::5][:200]
    training = [passages for n, passages in enumerate(usable) if n % 5]
    check = [text for passages in held_out for text in _pair(passages, random)]
    encoder = Encoder(name, trainable=True)
    before = _matched_share(encoder, check)

    steps = min(MOST_STEPS, max(5, sum(map(len, training)) // BATCH_CALLS))
    encoder.model.get_input_embeddings().requires_grad_(False)
    optimizer = torch.optim.AdamW(encoder.model.parameters(), LEARNING_RATE)
    for step in range(steps):
        progress(step / steps, "Adapting the encoder")
        chosen = random.permutation(len(training))[:BATCH_CALLS]
        _loss(encoder, [text for n in chosen for text in _pair(training[n], random)]).backward()
        optimizer.step()
        optimizer.zero_grad()

    encoder.model.save_pretrained(folder)
    encoder.tokenizer.save_pretrained(folder)
    return {"before": before, "after": _matched_share(encoder, check), "calls": len(held_out)}


def _passages(call: Call) -> list[str]:
    words = spoken(" ".join(turn.text for turn in call.turns)).split()
    starts = range(0, len(words) - PASSAGE_WORDS // 2 + 1, PASSAGE_WORDS)
    return [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts]


def _pair(passages: list[str], random: np.random.Generator) -> list[str]:
    return [passages[n] for n in random.choice(len(passages), 2, replace=False)]


def _loss(encoder: Encoder, pairs: list[str]) -> torch.Tensor:
    """Each even text should be nearer to the next one than to the other odd texts."""
    windows = encoder.windows(pairs)
    first_words = np.cumsum([0] + [len(text.split()) for text in pairs[:-1]])
    batch = padded(windows, np.searchsorted(windows.word_starts, first_words))
    is_half = best_dtype(encoder.device) == torch.bfloat16
    with torch.autocast(encoder.device.type, torch.bfloat16, enabled=is_half):
        vectors = torch.nn.functional.normalize(encoder.pool(batch).float())
    similarity = vectors[::2] @ vectors[1::2].T / TEMPERATURE
    partners = torch.arange(len(similarity), device=encoder.device)
    return torch.nn.functional.cross_entropy(similarity, partners)


def _matched_share(encoder: Encoder, pairs: list[str]) -> float:
    vectors = encoder.encode(pairs)
    nearest = (vectors[::2] @ vectors[1::2].T).argmax(axis=1)
    return round(float(np.mean(nearest == np.arange(len(nearest)))), 3)
