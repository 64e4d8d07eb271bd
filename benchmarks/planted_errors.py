"""Turn a clean CoNLL file into speech-like text, and write it with and without planted errors.

The text loses its case and punctuation. Four made-up annotators take the documents in turn. Each
mislabels a tenth of the phrases in a way of its own, four times out of five, and any span has an
8% chance of a slip. The files do not say who labelled what.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from mlcore.corpus.formats import read_utterances, write_utterances
from mlcore.corpus.spans import Span
from mlcore.corpus.tags import spans_to_tags, tags_to_spans
from mlcore.corpus.tokens import locate_words
from mlcore.corpus.utterance import Utterance

ANNOTATORS = 4
HABITS, HABIT_KEPT, SLIPS = 0.1, 0.8, 0.08


def as_speech(utterance):
    tags = spans_to_tags(utterance.bounds(), utterance.spans)
    tagged = zip(utterance.words(), tags, strict=True)
    spoken = [(word.lower(), tag) for word, tag in tagged if any(map(str.isalnum, word))]
    words = [word for word, _ in spoken]
    text = " ".join(words)
    spans = tags_to_spans(locate_words(text, words), [tag for _, tag in spoken])
    return Utterance(text, spans, words, document=utterance.document)


def mislabel(utterance, span, types, rng):
    """No span, another type, or another end."""
    kind = rng.choice(["missed", "type", "boundary"])
    if kind == "missed":
        return None
    if kind == "type":
        return span._replace(label=rng.choice([name for name in types if name != span.label]))
    ends = [end for _, end in utterance.bounds() if end > span.start]
    last = ends.index(span.end)
    end = ends[last - 1] if last else ends[min(1, len(ends) - 1)]
    touches = any(span.end <= other.start < end for other in utterance.spans)
    return span if touches else Span(span.start, end, span.label)


def with_errors(utterance, annotator, types, rng):
    spans = []
    for span in utterance.spans:
        habit = random.Random(f"{annotator} {utterance.text[span.start : span.end]}")
        if habit.random() < HABITS and rng.random() < HABIT_KEPT:
            span = mislabel(utterance, span, types, habit)
        elif rng.random() < SLIPS:
            span = mislabel(utterance, span, types, rng)
        spans += [span] if span else []
    return replace(utterance, spans=tuple(spans))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("folder", type=Path, help="receives noisy.conll and clean.conll")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many utterances")
    args = parser.parse_args()
    clean = [u for u in map(as_speech, read_utterances(args.file)) if u.text][args.skip :]
    types = sorted({span.label for u in clean for span in u.spans})
    turns = {name: n % ANNOTATORS for n, name in enumerate({u.document: 0 for u in clean})}
    rng = random.Random(0)
    noisy = [with_errors(u, turns[u.document], types, rng) for u in clean]
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, utterances in (("noisy", noisy), ("clean", clean)):
        text = "".join(write_utterances(utterances, "conll"))
        (args.folder / f"{name}.conll").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
