"""Score call insights against a labelled set, beside the paper's method.

python -m benchmarks.insights CALLS.jsonl [--as-speech] [--speaker NAME] [--adapt] [--opening N]
"""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import insights_paper
from mlcore.insights.adaptation import adapt
from mlcore.insights.analysis import analyse
from mlcore.insights.encoder import Encoder
from mlcore.insights.formats import read_calls
from mlcore.insights.formats.descriptions import read_categories
from mlcore.insights.parsing import spoken
from mlcore.insights.scoring import score
from mlcore.insights.settings import DEFAULT_ENCODER, InsightSettings
from mlcore.insights.transcripts import transcribe

FUNCTION_WORDS = re.compile(
    r"an?|the|and|or|i|you|it|my|your|this|that|is|are|was|be|have"
    r"|about|as|at|by|for|from|in|of|on|to|with"
)


def recall_in_10_words(calls, phrases):
    """Recall of the key phrases' words within the first ten said, so that length gains nothing."""

    def stems(texts):
        words = re.findall(r"[a-z\d]+(?:'[a-z]+)?", " ".join(texts).lower())
        content = (word for word in words if not FUNCTION_WORDS.fullmatch(word))
        return list({word.removesuffix("s")[:5]: None for word in content})

    pairs = zip((set(stems(call.keyphrases)) for call in calls), map(stems, phrases), strict=True)
    shares = [len(gold & set(said[:10])) / len(gold) for gold, said in pairs if gold]
    return round(mean(shares), 3) if shares else None


def phrases_of(results):
    return [[concept.phrase for concept in result.concepts] for result in results]


def categories_beside(path):
    file = path.with_name("categories.json")
    return read_categories(file) if file.exists() else {}


def report(method, calls, results):
    figures = score(calls, results)
    if "concepts" in figures:
        figures["concepts"]["recall in 10 words"] = recall_in_10_words(calls, phrases_of(results))
    if "intent" in figures:
        figures["intent"]["dropped as casual"] = round(
            mean(
                {s.casual for s in result.sentences if s.turn == n} == {True}
                for call, result in zip(calls, results, strict=True)
                for n, turn in enumerate(call.turns)
                if turn.gold.get("intent")
            ),
            4,
        )
    print(method, json.dumps(figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=Path, help="categories.json is read from beside it")
    parser.add_argument("--as-speech", action="store_true", help="lower case, no punctuation")
    parser.add_argument("--speaker", help="keep only this speaker's turns")
    parser.add_argument("--adapt", action="store_true", help="also try an adapted encoder")
    parser.add_argument("--opening", type=int, default=2, help="casual sentences, for the paper")
    args = parser.parse_args()
    calls, categories = [], categories_beside(args.calls)
    for call in read_calls(args.calls):
        turns = [turn for turn in call.turns if args.speaker in (None, turn.speaker)]
        if args.as_speech:
            turns = [replace(turn, text=spoken(turn.text)) for turn in turns]
        if any(turn.text for turn in turns):
            calls.append(replace(call, turns=turns))

    encoder = Encoder(DEFAULT_ENCODER)
    given = calls, transcribe(calls, encoder), encoder, categories, args.opening
    report("paper", calls, list(insights_paper.analyse(*given)))
    report("tagmend", calls, analyse(calls, InsightSettings(categories)))
    if args.adapt:
        with TemporaryDirectory() as folder:
            print("passages matched", adapt(calls, DEFAULT_ENCODER, Path(folder)))
            report("adapted", calls, analyse(calls, InsightSettings(categories, encoder=folder)))


if __name__ == "__main__":
    main()
