import uuid
from pathlib import Path

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

MAX_SLUG_LENGTH = 64


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    ENGINEER = "engineer"
    LEAD = "lead"


class VisibleProjects(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(is_hidden=False)


class Project(models.Model):
    slug = models.SlugField(max_length=MAX_SLUG_LENGTH, unique=True)
    name = models.CharField(max_length=200)
    # Names its folder. Ids would clash when a SQLite store and a PostgreSQL one share a home.
    key = models.UUIDField(default=uuid.uuid4, editable=False)
    entity_types = models.JSONField(default=list, blank=True)
    guidelines = models.TextField(blank=True)
    round_percent = models.FloatField(
        default=6,
        validators=[MinValueValidator(0.1), MaxValueValidator(100)],
        help_text="The share of the training split that one round of review covers.",
    )
    second_opinion_percent = models.FloatField(
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="The share of verdicts that a second annotator judges again, blind.",
    )
    is_synthetic = models.BooleanField(default=False)
    # The number of the newest change to the labels.
    version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # While it is restored or deleted, which takes many transactions.
    is_hidden = models.BooleanField(default=False, editable=False)

    objects = VisibleProjects()
    with_hidden = models.Manager["Project"]()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        """Holds every file of this project."""
        return settings.ARTEFACTS / f"{self.slug}-{self.key.hex[:12]}"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user} is {self.role} in {self.project}"
