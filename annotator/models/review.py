import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.models.corpus import Split, Utterance
from annotator.models.fields import SpansField
from annotator.models.labels import Change, Revision
from annotator.models.projects import Project
from annotator.models.scans import Scan
from annotator.prepared import Prepared


class Queue(models.Model):
    class Kind(models.TextChoices):
        RANKED = "ranked"
        # Random samples. Every item of an audit is served, even if it was reviewed meanwhile.
        AUDIT = "audit"
        TEST_CHECK = "test-check", "Test split check"
        # Another annotator judges the labels that the first one saw. It writes no labels.
        SECOND_OPINION = "second-opinion", "Second opinion"
        # A lead decides between two answers that differ.
        ADJUDICATION = "adjudication"
        # Utterances without labels, each with a model's suggestion.
        PRE_LABEL = "pre-label", "Pre-label"

    project = models.ForeignKey(Project, models.CASCADE, related_name="queues")
    split = models.ForeignKey(Split, models.CASCADE, related_name="queues")
    kind = models.CharField(max_length=16, choices=Kind)
    scan = models.OneToOneField(Scan, models.CASCADE, null=True, related_name="queue")
    # How many utterances the ranking still holds, whether or not they have rows yet.
    remaining = models.PositiveIntegerField(default=0)
    # The split's version when the ranking was last brought up to date.
    ranked_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"{self.kind} queue {self.pk}"

    @property
    def is_blind(self) -> bool:
        """Whether the annotator must learn nothing of what a model or another person thinks."""
        return self.kind in (self.Kind.AUDIT, self.Kind.TEST_CHECK, self.Kind.SECOND_OPINION)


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
    # A second opinion points at the item that was judged first, an adjudication at the second.
    source = models.ForeignKey("self", models.CASCADE, null=True, related_name="follow_ups")

    is_open = models.BooleanField(default=True)
    # The labels that were last handed out. Once this is set the row must not be deleted, because
    # a verdict on it may arrive at any later time.
    served = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    leased_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    lease_expires_at = models.DateTimeField(null=True)
    skipped_by = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "utterance"], name="one_item_each")]
        indexes = [
            models.Index(fields=["queue", "rank"], condition=models.Q(is_open=True), name="open"),
            models.Index(
                fields=["queue", "leased_to", "lease_expires_at"],
                condition=models.Q(leased_to__isnull=False),
                name="leased",
            ),
        ]

    def __str__(self) -> str:
        return f"review item {self.pk}"

    def standing_verdict(self) -> "Verdict | None":
        return _standing_verdict.first(self.pk)


STANDING = models.Q(undone_at__isnull=True)


class Verdict(models.Model):
    item = models.ForeignKey(ReviewItem, models.CASCADE, related_name="verdicts")
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # The caller may choose it, so that a request that is sent again is recognised.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    # The labels that were judged. A verdict that replaces another judges the same ones.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    spans = SpansField()
    # Whether `spans` differ from those labels, or from the suggestion where there were none.
    is_correction = models.BooleanField()
    # What it wrote. A second opinion writes nothing.
    change = models.OneToOneField(Change, models.CASCADE, null=True, related_name="verdict")
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Set while the verdict is undone or replaced. Count only the others.
    undone_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item"], condition=STANDING, name="one_verdict_stands")
        ]

    def __str__(self) -> str:
        return f"verdict {self.pk}"


@Prepared
def _standing_verdict(item: int) -> models.QuerySet[Verdict]:
    return Verdict.objects.filter(STANDING, item=item)


class BulkFix(models.Model):
    """A verdict's correction, carried over to other mentions of the same phrase."""

    verdict = models.ForeignKey(Verdict, models.CASCADE, related_name="bulk_fixes")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    change = models.OneToOneField(Change, models.CASCADE, related_name="bulk_fix")
    mentions = models.PositiveIntegerField()
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"bulk fix {self.pk}"


class Flag(models.Model):
    """An annotator's comment on an utterance, for the lead."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="flags")
    utterance = models.ForeignKey(Utterance, models.CASCADE, related_name="flags")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    comment = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    resolved_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"flag {self.pk}"
