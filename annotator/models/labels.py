from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.models.corpus import Split, Status, Utterance
from annotator.models.fields import SpansField
from annotator.models.projects import Project


class Change(models.Model):
    """Revisions that were written together: who, when and why."""

    class Reason(models.TextChoices):
        IMPORT = "import"
        VERDICT = "verdict"
        BULK_FIX = "bulk-fix", "Bulk fix"
        EDIT = "edit"
        UNDO = "undo"
        SYNC = "sync"
        HOLD_OUT = "hold-out", "Hold-out"
        ERASURE = "erasure"

    # Changes that take utterances out of a split.
    RESHAPING = (Reason.HOLD_OUT, Reason.ERASURE)

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    # Counts up in the order of commits, which ids do not. None while an import is being written.
    number = models.PositiveIntegerField(null=True)
    reason = models.CharField(max_length=16, choices=Reason)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_number_each")
        ]

    def __str__(self) -> str:
        return f"change {self.number}"


class Revision(models.Model):
    """An utterance's labels as one change left them. Never updated."""

    utterance = models.ForeignKey(
        Utterance, models.CASCADE, related_name="revisions", db_index=False
    )
    change = models.ForeignKey(Change, models.CASCADE, related_name="revisions")
    spans = SpansField(null=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.UNREVIEWED)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["utterance", "change"], name="one_revision_each")
        ]

    def __str__(self) -> str:
        return f"revision {self.pk}"


class Mention(models.Model):
    """An index of the current spans, by phrase and type."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="+", db_index=False)
    utterance = models.ForeignKey(Utterance, models.CASCADE, related_name="mentions")
    phrase = models.TextField()
    label = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["split", "phrase", "label"], name="mention_by_phrase")]

    def __str__(self) -> str:
        return f"mention {self.pk}"


class Snapshot(models.Model):
    """Names the labels as they stood after the change with this number."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_snapshot_each")
        ]

    def __str__(self) -> str:
        return f"snapshot {self.number}"
