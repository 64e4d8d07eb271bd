"""Dropout for the CPU, where torch's own, with the attention that uses it, is slow."""

import math
from typing import Any

import torch
import transformers

# The name under which transformers knows `_attend`.
ATTENTION = "tagmend"
# The length is prime, so that no pattern keeps falling on the same features.
_PATTERNS, _PATTERN_LENGTH = 256, 251


class _PatternDropout(torch.nn.Dropout):
    """Draws a few patterns, and strings the mask together from them in random order."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return values
        patterns = super().forward(values.new_ones(_PATTERNS, _PATTERN_LENGTH))
        count = math.ceil(values.numel() / _PATTERN_LENGTH)
        mask = patterns.index_select(0, torch.randint(_PATTERNS, (count,), device=values.device))
        return values * mask.view(-1)[: values.numel()].view(values.shape)


def use_pattern_dropout(model: torch.nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if type(module) is torch.nn.Dropout:
            model.set_submodule(name, _PatternDropout(module.p).train(module.training))


def _attend(
    layer: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    visible: torch.Tensor,
    *,
    scaling: float,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Attention that stays in bfloat16, and drops through the layer's own dropout module."""
    scores = ((query * scaling) @ key.mT).masked_fill_(~visible, -math.inf)
    return (layer.dropout(scores.softmax(-1)) @ value).transpose(1, 2), None


transformers.AttentionInterface.register(ATTENTION, _attend)
