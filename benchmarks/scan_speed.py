"""Time and peak memory of the whole `tagmend scan` command, and the time of a reorder.

Memory is the sum over the command, its worker and the job. With --utterances the file is repeated
to that size; each copy has documents of its own, and a word that keeps its texts apart.
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import psutil

from mlcore.corpus.formats import read_utterances, write_utterances
from mlcore.corpus.tags import tag_set
from mlcore.detect.ranker import Ranker
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import to_examples
from mlcore.ner.settings import BERT, PAPER_BATCH_SIZE, TrainingSettings
from mlcore.ner.training import fine_tune

TAGMEND = Path(sys.executable).with_name("tagmend")
REVIEWED = 0.06


def repeated(utterances):
    for copy in count():
        for u in utterances:
            yield replace(
                u,
                text=f"{u.text} {copy}",
                tokens=[*u.words(), str(copy)],
                document=u.document and f"{u.document}-{copy}",
                id="",
            )


def measured(command, env):
    """Seconds, and peak bytes."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    if process.returncode:
        sys.exit("The scan failed.")
    return time.perf_counter() - started, peak


def reorder_seconds(folder):
    """With 6% of the suggestions accepted: after a restart, and for each verdict from then on."""
    ranker = Ranker(folder)
    findings = ranker.rank({}, limit=round(REVIEWED * ranker.rank({}, limit=1).remaining)).findings
    verdicts = [(finding.index, finding.suggestion) for finding in findings]
    seconds = []
    for end in range(len(verdicts) - 10, len(verdicts)):
        started = time.perf_counter()
        ranker.rank(dict(verdicts[:end]), limit=50)
        seconds.append(time.perf_counter() - started)
    return seconds[0], statistics.median(seconds[1:])


def paper_seconds_from_one_epoch(file):
    """One epoch of one fold, times 25. Start-up and prediction are left out, in its favour."""
    utterances = list(read_utterances(file))
    tags = tag_set(span.label for u in utterances for span in u.spans)
    classifier = Classifier(BERT, tags, max_tokens=200)
    others = (u for n, u in enumerate(utterances) if n % 5)
    examples = to_examples(others, classifier.windower, tags)
    started = time.perf_counter()
    fine_tune(classifier, examples, TrainingSettings(epochs=1, batch_size=PAPER_BATCH_SIZE))
    return 25 * (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--utterances", type=int)
    parser.add_argument("--paper", choices=["whole", "sample"], help="also time the paper's recipe")
    parser.add_argument("--model", help="the fast scan's encoder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("TAGMEND_")}
        env["TAGMEND_HOME"] = home
        file = args.file
        if args.utterances:
            utterances = islice(repeated(list(read_utterances(args.file))), args.utterances)
            file = Path(home, "repeated.conll")
            with file.open("w", encoding="utf-8") as out:
                out.writelines(write_utterances(utterances, "conll"))
        subprocess.run([TAGMEND, "import", "speed", file], env=env, check=True)
        model = ["--model", args.model] if args.model else []
        fast, peak = measured([TAGMEND, "scan", "speed", *model], env)
        print(f"fast: {fast:.1f} s, {peak / 1e9:.2f} GB")
        first, later = reorder_seconds(next(Path(home).rglob("scores.json")).parent)
        print(f"reorder: {later:.2f} s, and {first:.2f} s after a restart")
        if args.paper == "sample":
            paper = paper_seconds_from_one_epoch(file)
            print(f"paper, extrapolated: {paper:.0f} s, {paper / fast:.0f} times as long")
        elif args.paper:
            paper, peak = measured([TAGMEND, "scan", "speed", "--method", "paper"], env)
            print(f"paper: {paper:.0f} s, {peak / 1e9:.2f} GB, {paper / fast:.0f} times as long")


if __name__ == "__main__":
    main()
