"""What a simulated review buys in F1: Tagmend's queue beside the paper's, and by share reviewed.

The first two files hold the same utterances in the same order. Each verdict is the clean labels.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.find_errors import peer_orders
from benchmarks.trials import Trials, describe
from mlcore.corpus.formats import read_utterances
from mlcore.detect.fast import scan_fast
from mlcore.detect.ranker import Ranker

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

    def found(self, reviewed):
        return sum(self.noisy[index].spans != self.clean[index] for index in reviewed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("noisy", "clean", "test"):
        parser.add_argument(name, type=Path)
    parser.add_argument("keep", type=Path, help="a folder for the results; a rerun resumes")
    parser.add_argument("--paper", type=Path, help="the paper's scores, from find_errors")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--shares", type=float, nargs="*", default=[0.03, 0.12, 0.2])
    args = parser.parse_args()
    noisy, clean, test = (list(read_utterances(p)) for p in (args.noisy, args.clean, args.test))
    review = Review(noisy, clean, args.keep / "scan")
    trials = Trials(args.keep, review.types, test)
    before = [trials.run("before", noisy, seed) for seed in range(args.seeds)]

    def report(queue, share, reviewed, seeds):
        name = f"{queue}-{share:g}"
        after = [trials.run(name, review.mended(reviewed), seed) for seed in range(seeds)]
        print(f"\n{queue}'s queue, {share:.0%} reviewed, {review.found(reviewed)} mended")
        print(describe(before[:seeds], after), flush=True)

    report("tagmend", ROUND, review.first(ROUND), args.seeds)
    if args.paper:
        order = peer_orders(args.paper)["The paper's recipe"]
        report("paper", ROUND, order[: review.size(ROUND)].tolist(), args.seeds)
    for share in args.shares:
        report("tagmend", share, review.first(share), 1)


if __name__ == "__main__":
    main()
