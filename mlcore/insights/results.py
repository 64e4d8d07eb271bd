"""What the analysis says about a call. These are the objects that `tagmend insights` prints."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class MarkedSentence:
    turn: int
    text: str
    casual: bool
    question: bool


@dataclass(slots=True)
class Concept:
    phrase: str
    score: float
    signals: dict[str, float]  # what each added to the score
    similar: list[str]  # the phrases merged into this one
    mentions: list[tuple[int, int, int]]  # sentence, start, end
    group: str = ""  # the commonest wording of the same lemmas in all calls


@dataclass(slots=True)
class Intent:
    sentences: list[int]
    text: str
    score: float
    signals: dict[str, float]
    group: str = ""  # the most typical wording among like intents of all calls


@dataclass(slots=True)
class Category:
    name: str
    score: float
    signals: dict[str, float]
    words: list[str]  # the call's words that caused the tag


@dataclass(slots=True)
class Insights:
    id: str | int
    sentences: list[MarkedSentence] = field(default_factory=list)
    concepts: list[Concept] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)
    categories: list[Category] = field(default_factory=list)


def explained(signals: dict[str, float]) -> tuple[float, dict[str, float]]:
    """A score, and the signals that add up to it, rounded for people to read."""
    rounded = {name: round(float(value), 3) for name, value in signals.items()}
    return round(sum(rounded.values()), 3), rounded
