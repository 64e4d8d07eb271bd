"""What distilling gains, when all but a part of a training set is stripped of its labels."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mlcore.corpus.formats import read_utterances, write_utterances
from mlcore.ner.settings import ROBERTA

TAGMEND = Path(sys.executable).with_name("tagmend")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--every", type=int, default=5, help="every nth document keeps its labels")
    parser.add_argument("--teacher", default=ROBERTA)
    parser.add_argument("--seeds", default="1")
    args = parser.parse_args()
    utterances = list(read_utterances(args.train))
    keeping = set([*dict.fromkeys(u.document for u in utterances)][:: args.every])
    labelled = [u for u in utterances if u.document in keeping]
    stripped = [u.text for u in utterances if u.document not in keeping]
    print(f"{len(labelled):,} utterances keep their labels, and {len(stripped):,} lose them")

    with tempfile.TemporaryDirectory() as scratch:
        train, text = Path(scratch, "train.conll"), Path(scratch, "stripped.txt")
        train.write_text("".join(write_utterances(labelled, "conll")))
        text.write_text("\n".join(stripped))
        env = {**os.environ, "TAGMEND_HOME": str(Path(scratch, "home"))}
        for command, *arguments in (
            ["import", train],
            ["import", text, "--split", "unlabeled"],
            ["import", args.test, "--split", "test"],
            ["train", "--labels", "current", "--seeds", args.seeds],
            ["train", "--teacher", args.teacher, "--seeds", args.seeds],
            ["report"],
        ):
            subprocess.run([TAGMEND, command, "distilling", *arguments], env=env, check=True)


if __name__ == "__main__":
    main()
