from django.db import models

from annotator.models.review import Queue


class Audit(models.Model):
    """How an audit's queue was drawn. Its items are the sample."""

    queue = models.OneToOneField(Queue, models.CASCADE, related_name="audit")
    # The newest change and the size of the split at the draw.
    number = models.PositiveIntegerField()
    split_size = models.PositiveIntegerField()
    # The labelled utterances that nobody had read by then, and how many of them were drawn.
    population = models.PositiveIntegerField()
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"audit {self.pk}"
