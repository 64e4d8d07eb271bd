from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.models.labels import Snapshot
from annotator.models.projects import Project


class Round(models.Model):
    """A finished round of review."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    # Training utterances reviewed by its end, earlier rounds included, less those that left since.
    reviewed = models.PositiveIntegerField()
    # What it trained on the reviewed labels.
    model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True, related_name="+")
    ended_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_each")]

    def __str__(self) -> str:
        return f"round {self.number}"


class TrainedModel(models.Model):
    class Labels(models.TextChoices):
        ORIGINAL = "original"
        CURRENT = "current"
        # The current labels, with the unreviewed ones replaced by the queue's estimates.
        SOFT = "soft"

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="trained_models")
    labels = models.CharField(max_length=16, choices=Labels)
    # The newest change that reached those labels. Models that share it saw the same data.
    labels_version = models.PositiveIntegerField(default=0)
    settings = models.JSONField()
    # The model that it was distilled from, if any.
    teacher = models.CharField(max_length=500, blank=True)
    entity_types = models.JSONField()
    # The size of the training split at the snapshot, and how much of it had been reviewed.
    utterances = models.PositiveIntegerField()
    reviewed = models.PositiveIntegerField()
    # Utterances of the unlabeled split that people had labelled.
    added = models.PositiveIntegerField(default=0)
    # Where the model is, within the project's folder. Empty until it is trained.
    artefact = models.CharField(max_length=200, blank=True)
    seconds = models.FloatField(null=True)
    # Overall F1 on the dev split after each epoch.
    dev_f1 = models.JSONField(default=list)
    # The epochs and batch size that were used, which depend on the size of the project.
    schedule = models.JSONField(default=list)
    # The fields of `mlcore.ner.onnx_export.Check`.
    serving_check = models.JSONField(default=dict)
    # Asking for the same model again reuses this one, and makes it the newest.
    requested_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "model"

    def __str__(self) -> str:
        return f"model {self.pk}"

    @property
    def description(self) -> str:
        labels = "original labels"
        if self.labels != self.Labels.ORIGINAL:
            labels = f"{self.reviewed / self.utterances:.1%} reviewed"
        if self.added:
            labels += f", and {self.added:,} newly labelled"
        return f"{labels}, with {self.aid}" if self.aid else labels

    @property
    def aid(self) -> str:
        """What helped it besides the review, if anything."""
        aids = {"soft labels": self.labels == self.Labels.SOFT, "distillation": self.teacher}
        return " and ".join(name for name, is_used in aids.items() if is_used)

    @property
    def folder(self) -> Path:
        return self.project.folder / self.artefact


class Promotion(models.Model):
    """The newest one that has not been rolled back names the model in use."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="promotions")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    rolled_back_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"promotion {self.pk}"


class Evaluation(models.Model):
    """A model's scores on the test labels as they stood at one version of the test split."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="evaluations")
    test_version = models.PositiveIntegerField()
    scores = models.JSONField()
    artefact = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "test_version"], name="one_evaluation_each")
        ]

    def __str__(self) -> str:
        return f"evaluation {self.pk}"

    @property
    def folder(self) -> Path:
        return self.model.project.folder / self.artefact
