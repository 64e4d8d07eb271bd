"""Hyperparameters of fine-tuning. The defaults are the paper's."""

import math
from dataclasses import dataclass

BERT = "google-bert/bert-base-cased"
DISTILBERT = "distilbert/distilbert-base-cased"
ROBERTA = "FacebookAI/roberta-base"

PAPER_EPOCHS = 5
PAPER_BATCH_SIZE = 64
# With fewer updates than this, the new head barely leaves "everything is O".
_MIN_STEPS = 160
_MIN_BATCH_SIZE = 16
_MAX_EPOCHS = 30


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    model: str = DISTILBERT
    # None means the paper's value, adapted when that gives a small project too few steps.
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float = 1e-4
    max_tokens: int = 200
    seed: int = 0

    def schedule(self, examples: int) -> tuple[int, int]:
        """Epochs and batch size. Smaller batches come first, since they cost no extra passes."""
        fitting = examples * (self.epochs or PAPER_EPOCHS) // _MIN_STEPS
        batch_size = self.batch_size or min(PAPER_BATCH_SIZE, max(_MIN_BATCH_SIZE, fitting))
        needed = math.ceil(_MIN_STEPS / math.ceil(examples / batch_size))
        return self.epochs or min(_MAX_EPOCHS, max(PAPER_EPOCHS, needed)), batch_size
