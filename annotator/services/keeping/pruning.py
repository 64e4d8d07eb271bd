"""Removing files that were only a step on the way. No label, verdict, score or model goes."""

import shutil
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotator.models import Job, Project, Queue, Scan


def prune(project: Project) -> int:
    """Keep what the newest scan's queue needs, and return the number of bytes freed."""
    finished = project.scans.exclude(artefact="")
    newest = finished.order_by("pk").last()
    folds = Q(kind="scan.fold", scan__in=finished)
    stages = Q(kind__startswith="distil.", model__in=project.trained_models.exclude(artefact=""))
    freed = _remove_files(project.jobs.filter(folds | stages | Q(state__in=Job.STOPPED)))
    return freed + (prune_scans(finished.filter(pk__lt=newest.pk)) if newest else 0)


def prune_scans(scans: QuerySet[Scan]) -> int:
    ids = list(scans.values_list("pk", flat=True))
    Scan.objects.filter(pk__in=ids).update(is_pruned=True)
    # Each queue ends with the items that it has.
    for queue in Queue.objects.filter(scan__in=ids):
        queue.remaining = queue.items.filter(is_open=True).count()
        queue.ranked_version = queue.split.version
        queue.save(update_fields=["remaining", "ranked_version"])
    return _remove_files(Job.objects.filter(scan__in=ids))


def _remove_files(jobs: Iterable[Job]) -> int:
    freed = 0
    for job in jobs:
        folder = job.folder.parent
        freed += sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        shutil.rmtree(folder, ignore_errors=True)
    return freed
