"""Errors found against reviews: random order, the paper's recipe, cleanlab and Tagmend.

The review is simulated. A ranker learns a clean label only as the verdict on an utterance that it
put first. Both files hold the same utterances in the same order.
"""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np

from mlcore.corpus.formats import read_utterances
from mlcore.corpus.tags import tag_set
from mlcore.detect.fast import scan_fast
from mlcore.detect.folds import assign_folds
from mlcore.detect.paper import predict_fold
from mlcore.detect.ranker import Ranker
from mlcore.detect.scores import word_gaps
from mlcore.detect.settings import FastSettings
from mlcore.detect.words import read_words
from mlcore.ner.settings import BERT, TrainingSettings

FOLDS = 5
GOAL, ROUND = 0.8, 0.06


def run_paper_recipe(noisy, types, path):
    """Write each utterance's gap, and cleanlab's score from the same predictions."""
    from cleanlab.token_classification.rank import get_label_quality_scores

    words = read_words(noisy, types, {})
    fold_of = assign_folds((u.text for u in noisy), FOLDS, 0)
    log_probs = np.empty((len(words.given), len(tag_set(types))), dtype=np.float32)
    for fold in range(FOLDS):
        predicted = predict_fold(noisy, types, fold_of == fold, TrainingSettings(model=BERT))
        log_probs[fold_of[words.utterance] == fold] = predicted
    gaps = np.maximum.reduceat(word_gaps(log_probs, words.given)[0], words.offsets[:-1])
    cuts = words.offsets[1:-1]
    labels = [tags.tolist() for tags in np.split(words.given, cuts)]
    quality, _ = get_label_quality_scores(labels, np.split(np.exp(log_probs), cuts))
    table = np.column_stack([gaps, quality])
    np.savetxt(path, table, delimiter="\t", header="gap\tcleanlab_quality", comments="")


def peer_orders(path):
    table = np.genfromtxt(path, delimiter="\t", names=True)
    return {
        "The paper's recipe": np.argsort(-table["gap"], kind="stable"),
        "cleanlab": np.argsort(table["cleanlab_quality"], kind="stable"),
    }


def review(ranker, clean, wrong, step):
    """The findings in the order of review. Past the goal, the queue is reordered less often."""
    verdicts, seen = {}, []
    while True:
        done = wrong[list(verdicts)].sum() >= GOAL * wrong.sum()
        findings = ranker.rank(verdicts, limit=len(verdicts) // 4 if done else step).findings
        if not findings:
            return seen
        seen += findings
        verdicts.update({finding.index: clean[finding.index] for finding in findings})


def reviews_to_goal(hits):
    return int(np.searchsorted(np.cumsum(hits), math.ceil(GOAL * round(hits.sum())))) + 1


def describe_findings(name, findings, clean, wrong):
    """Up to the goal, where the reviewer spends the time."""
    hits = wrong[[finding.index for finding in findings]]
    findings = findings[: reviews_to_goal(hits)]
    hits, chances = hits[: len(findings)], np.array([finding.chance for finding in findings])
    exact = np.mean([f.suggestion == clean[f.index] for f in findings if wrong[f.index]])
    bins = np.minimum((chances * 10).astype(int), 9)
    error = np.abs(np.bincount(bins, chances - hits)).sum() / len(hits)
    print(
        f"{name}: {exact:.0%} of suggestions for wrong utterances are exact; mean chance "
        f"{chances.mean():.0%}, really wrong {hits.mean():.0%}, calibration error {error:.2f}"
    )


def plot(curves, path):
    import matplotlib as mpl
    from matplotlib.figure import Figure

    mpl.rcParams.update({"svg.fonttype": "none", "font.family": "sans-serif"})
    axes = Figure(figsize=(7, 4), layout="constrained").subplots()
    styles = [":", "-.", "-", "--", (0, (5, 1, 1, 1, 1, 1))]
    for (name, hits), style in zip(curves.items(), styles, strict=False):
        axes.plot(np.cumsum([0, *hits]), linestyle=style, label=name)
    axes.axhline(GOAL * hits.sum(), color="grey", linewidth=0.5)
    axes.text(10, GOAL * hits.sum(), f"{GOAL:.0%} of the errors", color="grey", va="bottom")
    axes.set(xlabel="Utterances reviewed (simulated)", ylabel="Wrong utterances found")
    axes.set(xlim=(0, len(hits) // 2), ylim=(0, hits.sum()))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    axes.figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("noisy", type=Path)
    parser.add_argument("clean", type=Path)
    parser.add_argument(
        "--paper",
        type=Path,
        help="compare with the paper's recipe and cleanlab; their scores are kept in this .tsv "
        "file, and made only if it is missing",
    )
    parser.add_argument("--plot", type=Path, help="an .svg or .png file")
    parser.add_argument("--step", type=int, default=5, help="verdicts between reorders")
    parser.add_argument("--model", default=FastSettings().model)
    args = parser.parse_args()
    noisy = list(read_utterances(args.noisy))
    clean = [utterance.spans for utterance in read_utterances(args.clean)]
    wrong = np.array([u.spans != spans for u, spans in zip(noisy, clean, strict=True)])
    types = sorted({span.label for u in noisy for span in u.spans})
    print(f"{wrong.sum():,} of {len(wrong):,} utterances are wrong")

    curves = {"Random order (expected)": np.full(len(wrong), wrong.mean())}
    with tempfile.TemporaryDirectory() as folder:
        scan_fast(noisy, types, Path(folder), FastSettings(model=args.model))
        ranker = Ranker(Path(folder))
        rankings = {
            "Tagmend, before any verdict": ranker.rank({}, limit=len(noisy)).findings,
            "Tagmend": review(ranker, clean, wrong, args.step),
        }
    for name, findings in rankings.items():
        curves[name] = wrong[[finding.index for finding in findings]]
        describe_findings(name, findings, clean, wrong)
    if args.paper:
        if not args.paper.exists():
            run_paper_recipe(noisy, types, args.paper)
        curves |= {name: wrong[order] for name, order in peer_orders(args.paper).items()}
    print(f"{'':30}{'wasted':>8}{f'wrong in the first {ROUND:.0%}':>25}")
    for name, hits in curves.items():
        wasted = reviews_to_goal(hits) - math.ceil(GOAL * wrong.sum())
        print(f"{name:30}{wasted:8,}{hits[: round(ROUND * len(hits))].mean():25.0%}")
    if args.plot:
        plot(curves, args.plot)


if __name__ == "__main__":
    main()
