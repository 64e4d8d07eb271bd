"""The jobs of a scan."""

import numpy as np
from numpy.typing import NDArray

from annotator.models import Job, Scan
from annotator.services import ranking
from annotator.services.labels import READ_BY_A_PERSON
from annotator.services.scan_order import UTTERANCE_IDS, ScanOrder
from annotator.services.snapshots import Labelled
from mlcore.corpus.spans import Spans
from mlcore.detect.folds import assign_folds
from mlcore.detect.scores import write_paper_scores
from mlcore.detect.settings import FastSettings
from mlcore.ner.settings import TrainingSettings
from mlcore.progress import Progress
from tasks.kinds import Store, store_nothing

_LOG_PROBS = "log-probs.npy"


def scan_fast(job: Job, progress: Progress) -> Store:
    from mlcore.detect import fast  # Imports torch, which gathering the folds does not need.

    scan = Scan.objects.get(jobs=job)
    settings = FastSettings(folds=scan.folds, **scan.settings)
    fast.scan_fast(
        _labelled(scan), scan.entity_types, job.folder, settings, progress, _settled(scan)
    )
    return _store(job, scan)


def predict_fold(job: Job, progress: Progress) -> Store:
    from mlcore.detect import paper

    scan = Scan.objects.get(jobs=job)
    in_fold = _folds(scan) == job.options["fold"]
    settings = TrainingSettings(**scan.settings)
    log_probs = paper.predict_fold(_labelled(scan), scan.entity_types, in_fold, settings, progress)
    np.save(job.folder / _LOG_PROBS, log_probs)
    return store_nothing


def gather_folds(job: Job, progress: Progress) -> Store:
    scan = Scan.objects.get(jobs=job)
    folds = sorted(job.needs.all(), key=lambda fold: fold.options["fold"])
    log_probs = [np.load(fold.folder / _LOG_PROBS, mmap_mode="r") for fold in folds]
    write_paper_scores(_labelled(scan), scan.entity_types, job.folder, _folds(scan), log_probs)
    return _store(job, scan)


def _labelled(scan: Scan) -> Labelled:
    return Labelled(scan.split, scan.snapshot.number)


def _folds(scan: Scan) -> NDArray[np.int64]:
    return assign_folds((u.text for u in _labelled(scan)), scan.folds, scan.settings["seed"])


def _settled(scan: Scan) -> dict[int, Spans]:
    """The labels that each reviewed utterance had before, by its place in the scan."""
    if not scan.split.settled.exists():
        return {}
    rows = enumerate(_labelled(scan).rows())
    places = {pk: place for place, (pk, status, _) in rows if status in READ_BY_A_PERSON}
    originals = Labelled(scan.split, scan.snapshot.number, original=True).rows()
    return {places[pk]: original.spans or () for pk, _, original in originals if pk in places}


def _store(job: Job, scan: Scan) -> Store:
    ids = np.fromiter((pk for pk, _, _ in _labelled(scan).rows()), dtype=np.int64)
    np.save(job.folder / UTTERANCE_IDS, ids)
    scan.refresh_from_db(fields=["types", "threshold"])
    scan.artefact = job.artefact
    order = ScanOrder(scan)
    top = order.top(ranking.FIRST_ITEMS)

    def store() -> None:
        scan.save(update_fields=["artefact"])
        ranking.open_queue(order, top)

    return store
