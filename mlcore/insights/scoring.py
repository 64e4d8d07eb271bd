"""The paper's precision, recall and recall at k, for calls that come with gold labels."""

from collections.abc import Sequence
from statistics import mean

from mlcore.insights.calls import TURN_LABELS, Call
from mlcore.insights.parsing import parse, stop_words
from mlcore.insights.results import Insights

Figures = dict[str, float]


def score(calls: Sequence[Call], results: Sequence[Insights]) -> dict[str, Figures]:
    """Figures for each part that has gold labels."""
    pairs = list(zip(calls, results, strict=True))
    scores = {part: _turns(pairs, part) for part in TURN_LABELS}
    scores["concepts"] = _concepts([pair for pair in pairs if pair[0].keyphrases])
    if any(result.categories for result in results):
        scores["categories"] = _categories([pair for pair in pairs if pair[0].categories])
    return {
        part: {name: round(value, 3) for name, value in figures.items()}
        for part, figures in scores.items()
        if figures
    }


def _with_f1(precision: float, recall: float) -> Figures:
    f1 = 2 * precision * recall / (precision + recall or 1)
    return {"precision": precision, "recall": recall, "f1": f1}


def _marked_turns(result: Insights, part: str) -> set[int]:
    sentences = result.sentences
    if part == "casual":
        return {s.turn for s in sentences} - {s.turn for s in sentences if not s.casual}
    if part == "question":
        return {s.turn for s in sentences if s.question}
    return {sentences[n].turn for intent in result.intents for n in intent.sentences}


def _turns(pairs: Sequence[tuple[Call, Insights]], part: str) -> Figures:
    right = said = true = 0
    for call, result in pairs:
        if any(turn.gold for turn in call.turns):
            labels = [turn.gold.get(part, False) for turn in call.turns]
            marked = [labels[n] for n in _marked_turns(result, part) if labels[n] is not None]
            right += marked.count(True)
            said += len(marked)
            true += labels.count(True)
    return _with_f1(right / (said or 1), right / true) if true else {}


def _concepts(pairs: Sequence[tuple[Call, Insights]]) -> Figures:
    """Matches lemmas that are no stop words, so that part of a phrase earns part of the credit."""
    rows = []
    for call, result in pairs:
        gold, said = _lemmas(call.keyphrases), _lemmas([c.phrase for c in result.concepts])
        if gold:
            rows.append((len(gold & said) / (len(said) or 1), len(gold & said) / len(gold)))
    return _with_f1(*map(mean, zip(*rows, strict=True))) if rows else {}


def _lemmas(phrases: list[str]) -> set[str]:
    words = (w for own in parse(phrases).values() for sentence in own for w in sentence.words)
    return {word.lemma for word in words if word.pos != "PUNCT"} - stop_words()


def _categories(pairs: Sequence[tuple[Call, Insights]]) -> Figures:
    return {
        f"recall at {k}": mean(
            len({tag.name for tag in result.categories[:k]} & set(call.categories))
            / min(k, len(call.categories))
            for call, result in pairs
        )
        for k in (1, 2, 3)
        if pairs
    }
