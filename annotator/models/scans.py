from pathlib import Path

from django.db import models
from django.utils import timezone

from annotator.models.corpus import Split
from annotator.models.labels import Snapshot
from annotator.models.projects import Project


class Scan(models.Model):
    class Method(models.TextChoices):
        FAST = "fast"
        PAPER = "paper"

    project = models.ForeignKey(Project, models.CASCADE, related_name="scans")
    split = models.ForeignKey(Split, models.CASCADE, related_name="scans")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="scans")
    method = models.CharField(max_length=16, choices=Method)
    folds = models.PositiveSmallIntegerField()
    # The method's other settings: its model, seed and hyperparameters.
    settings = models.JSONField()
    entity_types = models.JSONField()
    # These narrow the queue, and can be changed without scanning again.
    types = models.JSONField(default=list, blank=True)
    threshold = models.FloatField(null=True, blank=True)
    # Where the scores are, within the project's folder. Empty until the scan is done.
    artefact = models.CharField(max_length=200, blank=True)
    # Its files are gone, so its queue keeps only the items that it has.
    is_pruned = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"scan {self.pk}"

    @property
    def folder(self) -> Path:
        return self.project.folder / self.artefact
