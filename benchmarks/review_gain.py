"""What a simulated review buys in F1: Tagmend's queue beside the paper's, and by share reviewed.

The first two files hold the same utterances in the same order. Each verdict is the clean labels.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.find_errors import peer_orders
from benchmarks.trials import Trials, describe
from mlcore.corpus.formats import read_utterances
from mlcore.corpus.tags import tag_set
from mlcore.detect.fast import scan_fast
from mlcore.detect.ranker import Ranker
from mlcore.ner.prediction import as_running_text
from mlcore.ner.soft_labels import soften

ROUND = 0.06
VERDICTS_PER_REORDER = 5


class Review:
    def __init__(self, noisy, clean, folder):
        self.noisy, self.clean = noisy, [utterance.spans for utterance in clean]
        self.types = sorted({span.label for u in noisy for span in u.spans})
        if not (folder / "scores.json").exists():
            scan_fast(noisy, self.types, folder)
        self.ranker, self._order = Ranker(folder), []

    def size(self, share):
        return round(share * len(self.noisy))

    def first(self, share):
        """The utterances that the learning queue serves, until this share is reviewed."""
        while len(self._order) < self.size(share):
            ranking = self.ranker.rank(self.verdicts(self._order), limit=VERDICTS_PER_REORDER)
            self._order += [finding.index for finding in ranking.findings]
        return self._order[: self.size(share)]

    def verdicts(self, reviewed):
        return {index: self.clean[index] for index in reviewed}

    def mended(self, reviewed):
        verdicts = self.verdicts(reviewed)
        return [replace(u, spans=verdicts.get(n, u.spans)) for n, u in enumerate(self.noisy)]

    def softened(self, examples, reviewed):
        self.ranker.learn(self.verdicts(reviewed))
        estimates = (
            (as_running_text(u), None if n in reviewed else self.ranker.tag_chances(n))
            for n, u in enumerate(self.mended(reviewed))
        )
        return soften(examples, estimates, len(tag_set(self.types)))

    def weighted(self, examples, reviewed):
        """An aid that Tagmend does not offer: a reviewed utterance counts three times."""
        words = [len(as_running_text(u).bounds()) for u in self.mended(reviewed)]
        weights = np.repeat([3 if n in reviewed else 1 for n in range(len(words))], words)
        targets = np.eye(len(tag_set(self.types)))[examples.targets] * weights[:, None]
        return replace(examples, targets=targets.astype(np.float32))

    def found(self, reviewed):
        return sum(self.noisy[index].spans != self.clean[index] for index in reviewed)


def gains(review, trials, args):
    before = [trials.run("before", review.noisy, seed) for seed in range(args.seeds)]

    def report(queue, share, reviewed, seeds):
        name = f"{queue}-{share:g}"
        after = [trials.run(name, review.mended(reviewed), seed) for seed in range(seeds)]
        print(f"\nThe {queue} queue, {share:.0%} reviewed, {review.found(reviewed)} mended")
        print(describe(before[:seeds], after), flush=True)

    report("tagmend", ROUND, review.first(ROUND), args.seeds)
    if args.paper:
        order = peer_orders(args.paper)["The paper's recipe"]
        report("paper", ROUND, order[: review.size(ROUND)].tolist(), args.seeds)
    for share in args.shares:
        report("tagmend", share, review.first(share), 1)


def aids(review, trials, args):
    reviewed, seeds = set(review.first(ROUND)), range(args.seeds)
    mended = review.mended(reviewed)
    plain = [trials.run(f"tagmend-{ROUND:g}", mended, seed) for seed in seeds]
    for name in args.aids:
        adjust = partial(
            {"soft": review.softened, "weighted": review.weighted}[name], reviewed=reviewed
        )
        aided = [trials.run(f"{name}-{ROUND:g}", mended, seed, adjust) for seed in seeds]
        print(f"\n{ROUND:.0%} reviewed, plain and {name}\n{describe(plain, aided)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("noisy", "clean", "test"):
        parser.add_argument(name, type=Path)
    parser.add_argument("keep", type=Path, help="a folder for the results; a rerun resumes")
    parser.add_argument("--first", type=int, help="use only this many training utterances")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--paper", type=Path, help="the paper's scores, from find_errors")
    parser.add_argument("--shares", type=float, nargs="*", default=[0.03, 0.12, 0.2])
    parser.add_argument(
        "--aids", nargs="+", choices=["soft", "weighted"], help="measure these instead"
    )
    args = parser.parse_args()
    noisy, clean, test = (list(read_utterances(p)) for p in (args.noisy, args.clean, args.test))
    review = Review(noisy[: args.first], clean[: args.first], args.keep / "scan")
    (aids if args.aids else gains)(review, Trials(args.keep, review.types, test), args)


if __name__ == "__main__":
    main()
