"""The work that a pretrained model bounds. It is timed on two samples, and extrapolated.

The line through the two separates the fixed cost, such as loading the model, from the cost of
each utterance.
"""

from dataclasses import replace
from itertools import islice

from benchmarks.interfaces import text
from benchmarks.interfaces.table import PAPER_SIZE, Row

# As in the paper.
_UNLABELLED_SHARE = 483_766 / PAPER_SIZE
# A small project would otherwise get more epochs and smaller batches than a large one.
_AS_IF_LARGE = ["--labels", "current", "--epochs", 5, "--batch-size", 32]


def scan(bench, size):
    return bench.run("scan", _project(bench, "scanned", size))


def find(bench, size):
    return bench.run("find", _file(bench, size, "conll"))


def find_errors(bench, size):
    file = str(_file(bench, size, "conll"))
    code = f"from mlcore.detect.find import find_errors; find_errors({file!r})"
    return bench.run_python("find_errors", code)


def train(bench, size):
    return bench.run("train", _project(bench, "trained", size), *_AS_IF_LARGE)


def distil(bench, size):
    slug = _project(bench, "distilled", size)
    unlabelled = _file(bench, round(size * _UNLABELLED_SHARE), "txt")
    bench.run("import", slug, unlabelled, "--split", "unlabeled")
    return bench.run("train", slug, "--distil", *_AS_IF_LARGE)


def predict(bench, size):
    return bench.run("predict", _trained(bench), _file(bench, size, "txt"))


def pre_label(bench, size):
    slug = _trained(bench)
    bench.run("import", slug, _file(bench, size, "txt"), "--split", "unlabeled")
    return bench.run("model", slug, "pre-label")


def insights(bench, size):
    """For one call in every forty utterances."""
    with bench.calls_file.open() as file:
        lines = islice(file, size // text.TURNS_IN_A_CALL)
        (bench.folder / "calls.jsonl").write_text("".join(lines))
    return bench.run("insights", bench.folder / "calls.jsonl")


SAMPLES = {
    scan: (300, 1200),
    find: (300, 1200),
    find_errors: (300, 1200),
    train: (32, 160),
    distil: (32, 64),
    predict: (100, 2000),
    pre_label: (100, 2000),
    insights: (800, 6400),
}


def extrapolate(bench, case, sizes):
    few, more = SAMPLES[case]
    low, high = case(bench, few), case(bench, more)
    for size, row in [(few, low), (more, high)]:
        bench.table.add(size, replace(row, case=case.__name__, queries=None, note="a sample"))
    each = (high.seconds - low.seconds) / (more - few)
    for size in (size for size in sizes if size > more):
        seconds = high.seconds + each * (size - more)
        note = f"EXTRAPOLATED: {seconds / 60:,.0f} min"
        bench.table.add(size, Row(high.interface, case.__name__, seconds, note=note))


def _file(bench, size, suffix):
    utterances = islice(text.varied_utterances(bench.labelled_file), size)
    return text.save(utterances, bench.folder / f"sample-{size}.{suffix}")


def _project(bench, name, size):
    bench.run("import", f"{name}-{size}", _file(bench, size, "conll"))
    return f"{name}-{size}"


def _trained(bench):
    """A project with a model. Training reuses the one that `train` has left, if it has run."""
    size = SAMPLES[train][0]
    train(bench, size)
    return f"trained-{size}"
