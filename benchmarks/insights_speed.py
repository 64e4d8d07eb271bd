"""Time all four parts beside KeyBERT's concepts alone, on the same calls with the same encoder.

python -m benchmarks.insights_speed CALLS.jsonl [--growth]

Imports are left out of both times, and loading the models is counted in both.
"""

import argparse
import time
from pathlib import Path

import spacy  # noqa: F401

from benchmarks.insights import categories_beside, phrases_of, recall_in_10_words
from mlcore.insights.analysis import analyse
from mlcore.insights.calls import Call
from mlcore.insights.formats import read_calls
from mlcore.insights.settings import DEFAULT_ENCODER, InsightSettings
from mlcore.ner.hub import model_folder


def timed(name, calls, run):
    wall, cpu = time.perf_counter(), time.process_time()
    phrases = run(calls)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    recall = recall_in_10_words(calls, phrases)
    print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s, recall in 10 words {recall}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=Path)
    parser.add_argument("--growth", action="store_true", help="time growing inputs instead")
    args = parser.parse_args()
    calls, settings = read_calls(args.calls), InsightSettings(categories_beside(args.calls))

    def tagmend(calls):
        return phrases_of(analyse(calls, settings))

    if args.growth:
        tagmend(calls[:1])
        for count in (len(calls) // 4, len(calls) // 2, len(calls)):
            timed(f"{count} calls", calls[:count], tagmend)
            turns = [turn for call in calls[:count] for turn in call.turns]
            timed(f"one call of {len(turns)} turns", [Call("all", turns)], tagmend)
        return

    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    def keybert(calls):
        model = KeyBERT(SentenceTransformer(str(model_folder(DEFAULT_ENCODER))))
        texts = [" ".join(turn.text for turn in call.turns) for call in calls]
        found = model.extract_keywords(texts, keyphrase_ngram_range=(1, 3), top_n=10)
        return [[phrase for phrase, _ in own] for own in found]

    timed("Tagmend", calls, tagmend)
    timed("KeyBERT", calls, keybert)


if __name__ == "__main__":
    main()
