"""A call as it comes in. Gold labels are optional, and serve only to score the analysis."""

from dataclasses import dataclass, field

TURN_LABELS = ("casual", "question", "intent")


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    speaker: str = ""
    # Keys of TURN_LABELS. None leaves the turn out of that part's score.
    gold: dict[str, bool | None] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Call:
    id: str | int
    turns: list[Turn]
    keyphrases: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)

    @property
    def characters(self) -> int:
        return sum(len(turn.text.strip()) for turn in self.turns)
