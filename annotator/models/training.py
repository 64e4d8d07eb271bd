from pathlib import Path

from django.db import models

from annotator.models.labels import Snapshot
from annotator.models.projects import Project


class Round(models.Model):
    """A finished round of review."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    # Training utterances reviewed by its end, earlier rounds included.
    reviewed = models.PositiveIntegerField()
    ended_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_each")]

    def __str__(self) -> str:
        return f"round {self.number}"


class TrainedModel(models.Model):
    class Labels(models.TextChoices):
        ORIGINAL = "original"
        CURRENT = "current"

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="trained_models")
    labels = models.CharField(max_length=16, choices=Labels)
    settings = models.JSONField()
    entity_types = models.JSONField()
    # The size of the training split at the snapshot, and how much of it had been reviewed.
    utterances = models.PositiveIntegerField()
    reviewed = models.PositiveIntegerField()
    # Where the model is, within the project's folder. Empty until it is trained.
    artefact = models.CharField(max_length=200, blank=True)
    seconds = models.FloatField(null=True)
    # Overall F1 on the dev split after each epoch.
    dev_f1 = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "model"

    def __str__(self) -> str:
        return f"model {self.pk}"

    @property
    def folder(self) -> Path:
        return self.project.folder / self.artefact


class Evaluation(models.Model):
    """A model's scores on the test labels as they stood at one version of the test split."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="evaluations")
    test_version = models.PositiveIntegerField()
    scores = models.JSONField()
    artefact = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "test_version"], name="one_evaluation_each")
        ]

    def __str__(self) -> str:
        return f"evaluation {self.pk}"

    @property
    def folder(self) -> Path:
        return self.model.project.folder / self.artefact
