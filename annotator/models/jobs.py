import uuid
from pathlib import Path

from django.db import models
from django.utils import timezone

from annotator.models.projects import Project
from annotator.models.scans import Scan
from annotator.models.training import TrainedModel


class Job(models.Model):
    """The truth about one piece of background work. The broker only wakes the workers."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)
    # The kinds that take utterances out of a split.
    RESHAPING = ("hold-out", "erase")

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    # A key of `tasks.kinds.KINDS`.
    kind = models.CharField(max_length=32)
    # Names its folder, which so keeps its name when the project is restored under other ids.
    key = models.UUIDField(default=uuid.uuid4, editable=False)
    title = models.CharField(max_length=200)
    options = models.JSONField(default=dict)
    scan = models.ForeignKey(Scan, models.CASCADE, null=True, related_name="jobs")
    model = models.ForeignKey(TrainedModel, models.CASCADE, null=True, related_name="jobs")
    needs = models.ManyToManyField("self", symmetrical=False, related_name="needed_by")
    # How long it takes beside the other jobs of its scan or model, for their joint progress.
    weight = models.FloatField(default=1)

    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    # Counts the claims. Only the newest attempt may report or store anything.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    expected_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def artefact(self) -> str:
        """This attempt's own folder, within the project's."""
        return f"{self.kind}-{self.key.hex[:12]}/attempt-{self.attempt}"

    @property
    def folder(self) -> Path:
        return self.project.folder / self.artefact

    @property
    def checkpoint_file(self) -> Path:
        """Shared by all attempts, so that one goes on where the last has stopped."""
        return self.folder.parent / "checkpoint.safetensors"

    @property
    def seconds(self) -> float:
        """How long the newest attempt has run."""
        if self.started_at is None:
            return 0
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()

    @property
    def seconds_left(self) -> float | None:
        if self.state != self.State.RUNNING or self.expected_at is None:
            return None
        return max(0.0, (self.expected_at - timezone.now()).total_seconds())


class Worker(models.Model):
    """A worker process that has lately shown a sign of life."""

    name = models.CharField(max_length=200, unique=True)
    # When it started, or came back after a silence.
    awake_since = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
