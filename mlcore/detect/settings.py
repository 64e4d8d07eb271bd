"""What a user can choose about a scan."""

from dataclasses import dataclass

DISTILROBERTA = "distilbert/distilroberta-base"
# The paper's T, as a difference of log-probabilities.
PAPER_THRESHOLD = 2.0


@dataclass(frozen=True, kw_only=True)
class FastSettings:
    model: str = DISTILROBERTA
    folds: int = 5
    seed: int = 0
