"""Launching a scan."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from django.conf import settings as site

from annotator.models import Job, Project, Scan, SplitName
from annotator.services import jobs, labels, ranking, snapshots
from mlcore.detect.settings import FastSettings
from mlcore.errors import InputError
from mlcore.ner.settings import BERT, TrainingSettings

THRESHOLDS = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0)


def launch(
    project: Project,
    *,
    method: str = Scan.Method.FAST,
    folds: int = 5,
    types: Sequence[str] = (),
    threshold: float | None = None,
    **options: Any,
) -> Scan:
    """Scan the training split. The options are those of `options.ScanOptions`.

    If the newest scan had the same labels and settings, it is resumed or reused instead.
    """
    settings = _settings(
        method, {"model": site.SCAN_MODEL, **options} if site.SCAN_MODEL else options
    )
    with labels.locked(project):
        split = project.splits.get(name=SplitName.TRAIN)
        if not split.size:
            raise InputError("The training split is empty. Import a labelled file first.")
        _check_types(project, types)
        scan = project.scans.order_by("pk").last()
        if (
            scan
            and not scan.is_pruned
            and scan.snapshot.number >= split.version
            and (scan.method, scan.folds, scan.settings) == (method, folds, settings)
        ):
            jobs.retry(scan.jobs.latest("pk"))
        else:
            scan = Scan.objects.create(
                project=project,
                split=split,
                snapshot=snapshots.take(project),
                method=method,
                folds=folds,
                settings=settings,
                entity_types=sorted(project.entity_types),
            )
            _enqueue(scan)
    narrow(scan, types=types, threshold=threshold)
    return scan


def repeat(project: Project) -> Scan:
    """Scan with the choices of the last scan that was not stopped, or with the defaults."""
    last = project.scans.exclude(jobs__state__in=Job.STOPPED).order_by("pk").last()
    if last is None:
        return launch(project)
    narrowing = {"types": last.types, "threshold": last.threshold}
    return launch(project, method=last.method, folds=last.folds, **narrowing, **last.settings)


def narrow(scan: Scan, *, types: Sequence[str] = (), threshold: float | None = None) -> None:
    """Change which utterances the scan's queue holds. The stored scores are enough for that."""
    _check_types(scan.project, types)
    if scan.is_pruned:
        raise InputError("The scores of this scan have been removed. Scan again.")
    if (scan.types, scan.threshold) != (list(types), threshold):
        scan.types, scan.threshold = list(types), threshold
        scan.save(update_fields=["types", "threshold"])
        scan.refresh_from_db(fields=["artefact"])
        if scan.artefact:
            ranking.narrow(scan)


def queue_sizes(scan: Scan) -> dict[str | None, list[int]]:
    """How many utterances exceed each of `THRESHOLDS`: for all types (None), and for each."""
    from mlcore.detect import scores  # Imports numpy, which launching a scan does not need.

    return (
        scores.queue_sizes(scan.folder, THRESHOLDS) if scan.artefact and not scan.is_pruned else {}
    )


def _settings(method: str, options: dict[str, Any]) -> dict[str, Any]:
    if method == Scan.Method.PAPER:
        return asdict(TrainingSettings(**{"model": BERT, **options}))
    if unused := sorted(set(options) - {field.name for field in fields(FastSettings)}):
        raise InputError(f"Only the paper method takes {', '.join(unused)}.")
    return {k: v for k, v in asdict(FastSettings(**options)).items() if k != "folds"}


def _check_types(project: Project, types: Sequence[str]) -> None:
    if not project.entity_types:
        raise InputError("The project has no entities yet. Import a labelled file first.")
    if unknown := sorted(set(types) - set(project.entity_types)):
        known = ", ".join(project.entity_types)
        raise InputError(f"{', '.join(unknown)} is not among the project's types: {known}.")


def _enqueue(scan: Scan) -> None:
    def enqueue(kind: str, title: str, **job_fields: Any) -> Job:
        return jobs.enqueue(scan.project, kind, title, scan=scan, **job_fields)

    if scan.method == Scan.Method.FAST:
        enqueue("scan.fast", "Scan")
        return
    folds = [
        enqueue("scan.fold", f"Fold {fold + 1} of {scan.folds}", options={"fold": fold})
        for fold in range(scan.folds)
    ]
    enqueue("scan.gather", "Gathering the folds", needs=folds, weight=0.02)
