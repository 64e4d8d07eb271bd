from django.db import models

from annotator.models.fields import SpansField
from annotator.models.projects import Project
from mlcore.corpus import utterance as central


class SplitName(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"
    UNLABELED = "unlabeled"


class Status(models.TextChoices):
    """What people have done with an utterance's labels since they were imported."""

    UNREVIEWED = "unreviewed"
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    # One phrase was mended; nobody has read the rest.
    BULK_FIXED = "bulk-fixed", "Bulk fixed"


class Split(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="splits")
    name = models.CharField(max_length=16, choices=SplitName)
    # Rows from this position on belong to an unfinished import. Raising it shows them all at once.
    size = models.PositiveIntegerField(default=0)
    # The number of the newest change that touched this split.
    version = models.PositiveIntegerField(default=0)
    # How its first file was written: the fields of `mlcore.corpus.formats.Layout`.
    layout = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_split_each")]

    def __str__(self) -> str:
        return self.name

    @property
    def utterances(self) -> models.QuerySet["Utterance"]:
        return Utterance.objects.filter(split=self, position__lt=self.size)

    @property
    def settled(self) -> models.QuerySet["Utterance"]:
        """The utterances whose labels a person has confirmed or changed."""
        return Utterance.objects.filter(SETTLED, split=self)

    def count_reviewed(self) -> int:
        return Utterance.objects.filter(REVIEWED, split=self).count()


class Document(models.Model):
    """A call."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name


SETTLED = ~models.Q(status=Status.UNREVIEWED)
REVIEWED = SETTLED & ~models.Q(status=Status.BULK_FIXED)


class Utterance(models.Model):
    split = models.ForeignKey(Split, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="utterances")
    external_id = models.TextField(blank=True)
    text = models.TextField()
    tokens = models.JSONField(null=True)
    speaker = models.TextField(blank=True)
    annotator = models.TextField(blank=True)
    extra = models.JSONField(default=dict)

    # A copy of the newest revision, for reading and searching. `services.labels` keeps it.
    change = models.ForeignKey("Change", models.CASCADE, related_name="+")
    spans = SpansField(null=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.UNREVIEWED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["split", "position"], name="one_per_place")]
        indexes = [models.Index(fields=["split", "status"], condition=SETTLED, name="settled")]

    def __str__(self) -> str:
        return f"utterance {self.position}"

    def central(self) -> central.Utterance:
        """The text, tokens and current labels, in mlcore's form."""
        return central.Utterance(self.text, self.spans, self.tokens)
