"""Generated calls with planted errors, and a real fast scan of them with a tiny encoder."""

import tempfile
from functools import cache
from pathlib import Path

from annotator.demo.utterances import TYPES, generate_calls, plant_errors
from mlcore.detect.settings import FastSettings
from tests.tiny_model import tiny_bert

CLEAN = list(generate_calls("scan", 60))
NOISY = list(plant_errors(iter(CLEAN)))
WRONG = {n for n, (noisy, clean) in enumerate(zip(NOISY, CLEAN, strict=True)) if noisy != clean}
_kept = tempfile.TemporaryDirectory(prefix="tagmend-scans-")


def scan(utterances, folder, **options):
    from mlcore.detect.fast import scan_fast

    scan_fast(utterances, TYPES, folder, FastSettings(model=tiny_bert(), folds=3), **options)
    return folder


@cache
def scanned():
    """The folder of a scan of NOISY, shared by all tests."""
    return scan(NOISY, Path(_kept.name, "scan"))


def order(ranker, verdicts=None, limit=None):
    return [f.index for f in ranker.rank(verdicts or {}, limit=limit or len(NOISY)).findings]
