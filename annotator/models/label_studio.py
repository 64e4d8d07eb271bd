import uuid

from django.db import models

from annotator.models.fields import SpansField
from annotator.models.labels import Revision
from annotator.models.projects import Project
from annotator.models.review import ReviewItem


class LabelStudioLink(models.Model):
    """The project on one Label Studio server that receives a project's review items."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    url = models.TextField()
    # Stands in the description of that project, which can so be found if its id never reached us.
    key = models.UUIDField(default=uuid.uuid4)
    remote_id = models.PositiveBigIntegerField(null=True)
    # The types in its labelling config.
    entity_types = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "url"], name="one_link_each")]

    def __str__(self) -> str:
        return f"{self.url}/projects/{self.remote_id}"


class PushedItem(models.Model):
    """A review item that is meant to be a task there. It is stored before the task is sent."""

    link = models.ForeignKey(LabelStudioLink, models.CASCADE, related_name="pushed")
    item = models.ForeignKey(ReviewItem, models.CASCADE, related_name="+")
    # Stands in the task's data, because Label Studio gives tasks ids of its own.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    # The labels that both sides last had in common.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    # The annotation that was last pulled.
    answer = SpansField(null=True)

    def __str__(self) -> str:
        return f"task {self.key}"
