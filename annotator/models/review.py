from django.conf import settings
from django.db import models

from annotator.models.corpus import Split, Utterance
from annotator.models.fields import SpansField
from annotator.models.labels import Change, Revision
from annotator.models.projects import Project
from annotator.models.scans import Scan


class Queue(models.Model):
    class Kind(models.TextChoices):
        RANKED = "ranked"
        AUDIT = "audit"
        SECOND_OPINION = "second-opinion", "Second opinion"
        ADJUDICATION = "adjudication"
        PRE_LABEL = "pre-label", "Pre-label"

    project = models.ForeignKey(Project, models.CASCADE, related_name="queues")
    split = models.ForeignKey(Split, models.CASCADE, related_name="queues")
    kind = models.CharField(max_length=16, choices=Kind)
    scan = models.OneToOneField(Scan, models.CASCADE, null=True, related_name="queue")
    # How many utterances the ranking still holds, whether or not they have rows yet.
    remaining = models.PositiveIntegerField(default=0)
    # The split's version when the ranking was last brought up to date.
    ranked_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.kind} queue {self.pk}"


class ReviewItem(models.Model):
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="items", db_index=False)
    utterance = models.ForeignKey(Utterance, models.CASCADE, related_name="review_items")
    # Lowest first. A reorder puts its items below all earlier ranks, and leaves the rest alone.
    rank = models.BigIntegerField()
    score = models.FloatField(null=True)
    chance = models.FloatField(null=True)
    # The suspect span, as a list of one.
    suspect = SpansField(null=True)
    error_kind = models.CharField(max_length=16, blank=True)
    suggestion = SpansField(null=True)
    reason = models.TextField(blank=True)

    is_open = models.BooleanField(default=True)
    leased_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    lease_expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "utterance"], name="one_item_each")]
        indexes = [
            models.Index(fields=["queue", "rank"], condition=models.Q(is_open=True), name="open")
        ]

    def __str__(self) -> str:
        return f"review item {self.pk}"


class Verdict(models.Model):
    item = models.ForeignKey(ReviewItem, models.CASCADE, related_name="verdicts")
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # The labels that the annotator saw.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    spans = SpansField()
    is_correction = models.BooleanField()
    # What it wrote. A second opinion writes nothing.
    change = models.OneToOneField(Change, models.CASCADE, null=True, related_name="verdict")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"verdict {self.pk}"
