"""What a user can set. Imports nothing heavy, so that forms and commands can use it."""

import re
from dataclasses import dataclass, field

from mlcore.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

# Each signal is from 0 to 1. A concept's score is their weighted sum.
CONCEPT_WEIGHTS = {
    "frequency": 0.3,
    "specificity": 0.6,
    "relevance": 0.9,
    "emphasis": 0.6,
    "pattern": 0.35,
    "position": 0.25,
    "group": 0.1,
    "request": 0.1,
}
WEIGHTS_HELP = "Of the signals that rank concepts. Default: " + ", ".join(
    f"{name}={weight}" for name, weight in CONCEPT_WEIGHTS.items()
)


@dataclass(frozen=True)
class InsightSettings:
    # Each category's name, and the documents that describe it.
    categories: dict[str, list[str]] = field(default_factory=dict)
    # Overrides of CONCEPT_WEIGHTS.
    weights: dict[str, float] = field(default_factory=dict)
    encoder: str = DEFAULT_ENCODER


def parse_weights(text: str) -> dict[str, float]:
    """From "position=0.5, pattern=0"."""
    weights = {}
    for item in filter(str.strip, text.split(",")):
        name, _, value = (part.strip() for part in item.partition("="))
        if name not in CONCEPT_WEIGHTS or not re.fullmatch(r"\d{1,3}(\.\d*)?|\.\d+", value):
            raise InputError(
                f"{item.strip()!r} is not a weight. Write SIGNAL=NUMBER, such as position=0.5, "
                f"with a number from 0 to 999. The signals are {', '.join(CONCEPT_WEIGHTS)}."
            )
        weights[name] = float(value)
    return weights
