"""How far two opinions on the same utterances agree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mlcore.corpus.spans import Spans
from mlcore.corpus.tags import spans_to_tags
from mlcore.corpus.tokens import Bounds, split_at_spans


@dataclass(frozen=True)
class Agreement:
    utterances: int
    identical: int
    # None where the measure is undefined: nobody marked a span, or only one tag was ever used.
    span_f1: float | None
    kappa: float | None


def measure_agreement(opinions: Iterable[tuple[Bounds, Spans, Spans]]) -> Agreement:
    """F1 over spans that match exactly, and Cohen's kappa over the tokens' IOB2 tags."""
    utterances = identical = marked = shared = 0
    tag_pairs: Counter[tuple[str, str]] = Counter()
    for bounds, first, second in opinions:
        utterances += 1
        identical += first == second
        marked += len(first) + len(second)
        shared += len(set(first) & set(second))
        tokens = split_at_spans(bounds, first + second)
        tags = spans_to_tags(tokens, first), spans_to_tags(tokens, second)
        tag_pairs.update(zip(*tags, strict=True))
    span_f1 = 2 * shared / marked if marked else None
    return Agreement(utterances, identical, span_f1, _kappa(tag_pairs))


def _kappa(tag_pairs: Counter[tuple[str, str]]) -> float | None:
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in tag_pairs.items():
        firsts[first] += count
        seconds[second] += count
    total = tag_pairs.total()
    observed = total * sum(tag_pairs[tag, tag] for tag in firsts)
    by_chance = sum(count * seconds[tag] for tag, count in firsts.items())
    return (observed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None
