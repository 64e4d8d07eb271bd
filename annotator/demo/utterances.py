"""Generated business calls in the style of speech recognition, with planted label errors."""

import random
from collections.abc import Iterator
from dataclasses import replace

from annotator.demo import phrases
from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.utterance import Utterance

_NAMES = {label: names.split(", ") for label, names in phrases.NAMES.items()}
TYPES = sorted(_NAMES)
VENDORS = ["vendor-a", "vendor-b", "vendor-c"]
_EXCHANGES = 4


def generate_calls(prefix: str, count: int) -> Iterator[Utterance]:
    """Correctly labelled utterances. The same arguments give the same calls."""
    rng = random.Random(prefix)
    for number in range(1, count + 1):
        turns = [("agent", rng.choice(phrases.GREETINGS))]
        for asked, answered in zip(
            rng.sample(phrases.CUSTOMER_TURNS, _EXCHANGES),
            rng.sample(phrases.AGENT_TURNS, _EXCHANGES),
            strict=True,
        ):
            turns += [("customer", asked), ("agent", answered)]
        turns.append(("customer", rng.choice(phrases.FAREWELLS)))
        vendor = rng.choice(VENDORS)
        for speaker, template in turns:
            text, spans = _speak(template, rng)
            yield Utterance(
                text, spans, document=f"{prefix}-{number:03}", speaker=speaker, annotator=vendor
            )


def plant_errors(utterances: Iterator[Utterance]) -> Iterator[Utterance]:
    """Each vendor has a habit, as real annotators do, and all of them slip now and then."""
    rng = random.Random(0)
    for utterance in utterances:
        marks = (_as_marked(span, utterance, rng) for span in utterance.spans or ())
        yield replace(utterance, spans=tuple(span for span in marks if span))


def _speak(template: str, rng: random.Random) -> tuple[str, Spans]:
    text = f"{rng.choice(phrases.STARTERS)} " if rng.random() < 0.35 else ""
    spans = []
    for word in template.split():
        if text and rng.random() < 0.05:
            text += f"{rng.choice(phrases.FILLERS)} "
        if word.startswith("{"):
            label = word.strip("{}")
            name = rng.choice(_NAMES[label])
            spans.append(Span(len(text), len(text) + len(name), label))
            # Speech recognition restores some capitals, but not many.
            word = name.title() if rng.random() < 0.2 else name
        text += f"{word} "
    return text.rstrip(), tuple(spans)


def _as_marked(span: Span, utterance: Utterance, rng: random.Random) -> Span | None:
    phrase = utterance.text[span.start : span.end]
    vendor, chance = utterance.annotator, rng.random()
    if vendor == "vendor-a" and span.label == "ORG" and chance < 0.55:
        return span._replace(label="PROD")
    if vendor == "vendor-b" and span.label != "GPE" and " " in phrase and chance < 0.35:
        return span._replace(end=span.start + phrase.index(" "))
    if vendor == "vendor-c" and span.label == "PROD" and chance < 0.3:
        return None
    if chance > 0.985:
        return span._replace(label=rng.choice([other for other in TYPES if other != span.label]))
    return span
