"""Precision, recall and F1 of whole entities, by strict seqeval."""

from collections.abc import Iterable, Sequence
from typing import Any

from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.tags import OUTSIDE, spans_to_tags
from mlcore.corpus.utterance import Utterance
from mlcore.ner.prediction import Tagger, predict

Scores = dict[str, Any]
_NOTHING = {"precision": 0, "recall": 0, "f1-score": 0, "support": 0}


def score(gold: Sequence[Utterance], predicted: Sequence[Spans]) -> Scores:
    """`{"overall": {"precision", "recall", "f1", "support"}, "types": {"ORG": {...}}}`."""
    names = sorted(
        {s.label for spans in (*predicted, *(u.spans or () for u in gold)) for s in spans}
    )
    # seqeval strips hyphens from a type's edges, and mixes types with rows such as "micro avg".
    codes = {name: f"T{number}" for number, name in enumerate(names)}

    def coded(spans: Iterable[Span]) -> list[Span]:
        return [span._replace(label=codes[span.label]) for span in spans]

    true_tags, said_tags = [], []
    for utterance, spans in zip(gold, predicted, strict=True):
        if utterance.spans or spans:
            bounds = utterance.bounds()
            true, said = (spans_to_tags(bounds, coded(s)) for s in (utterance.spans or (), spans))
            # seqeval passes over every token many times. Every span begins with `B-`, so the
            # tokens that are outside on both sides change no count.
            kept = [place for place, tag in enumerate(true) if not tag == said[place] == OUTSIDE]
            true_tags.append([true[place] for place in kept])
            said_tags.append([said[place] for place in kept])
    rows: dict[str, Any] = {}
    if names:
        rows = classification_report(
            true_tags, said_tags, mode="strict", scheme=IOB2, output_dict=True, zero_division=0
        )
    return {
        "overall": _plain(rows.get("micro avg", _NOTHING)),
        "types": {name: _plain(rows[code]) for name, code in codes.items() if code in rows},
    }


def overall_f1(tagger: Tagger, gold: Sequence[Utterance]) -> float:
    predicted = [prediction.spans for prediction in predict(tagger, (u.text for u in gold))]
    return float(score(gold, predicted)["overall"]["f1"])


def _plain(row: dict[str, Any]) -> dict[str, float]:
    return {
        "precision": float(row["precision"]),
        "recall": float(row["recall"]),
        "f1": float(row["f1-score"]),
        "support": int(row["support"]),
    }
