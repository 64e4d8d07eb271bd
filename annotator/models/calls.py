"""Calls, what the analysis found in them, and what reviewers think of that."""

from django.contrib.auth.models import User
from django.db import models

from annotator.models.jobs import Job
from annotator.models.projects import Project

# Longer texts are cut to this where they serve as a key.
KEY_LENGTH = 200


class Call(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="calls")
    name = models.CharField(max_length=KEY_LENGTH)
    # The fields of `mlcore.insights.calls.Call`, less its id.
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("project", "name", name="one_call_per_name")]

    def __str__(self) -> str:
        return self.name


class Analysis(models.Model):
    """One run over all of a project's calls. It is written in batches, and shown once finished."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="analyses")
    finished_at = models.DateTimeField(null=True)
    # Against gold labels, by part.
    scores = models.JSONField(default=dict)
    # What adapting the encoder did, if it was adapted.
    adaptation = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Analysis {self.pk}"


class AnalysisJob(Job):
    """Gives the jobs that analyse calls a section of their own in the admin."""

    class Meta:
        proxy = True
        verbose_name = "call analysis"
        verbose_name_plural = "call analyses"


class CallResult(models.Model):
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="results")
    call = models.ForeignKey(Call, models.CASCADE, related_name="results")
    # As `tagmend insights` prints it, with each sentence's entities.
    data = models.JSONField()

    def __str__(self) -> str:
        return f"Call {self.call_id} in analysis {self.analysis_id}"


class Insight(models.Model):
    """An index of the results, for counting and finding calls."""

    class Kind(models.TextChoices):
        CONCEPT = "concept"
        INTENT = "intent"
        CATEGORY = "category"

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="insights", db_index=False)
    call = models.ForeignKey(Call, models.CASCADE, related_name="insights")
    kind = models.CharField(max_length=16, choices=Kind)
    text = models.CharField(max_length=KEY_LENGTH)
    # What it is counted under: its group, or for a category its name.
    topic = models.CharField(max_length=KEY_LENGTH)
    # Whether it is among the call's best, which alone are counted.
    is_main = models.BooleanField(default=True)

    class Meta:
        indexes = [models.Index(fields=["analysis", "kind", "is_main", "topic", "call"])]

    def __str__(self) -> str:
        return f"{self.kind} of call {self.call_id}"


class Rating(models.Model):
    """A reviewer's mark. It names the insight by its text, and so outlives the analysis."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="ratings")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=16, choices=Insight.Kind)
    text = models.CharField(max_length=KEY_LENGTH)
    useful = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint("call", "reviewer", "kind", "text", name="one_rating_each")
        ]

    def __str__(self) -> str:
        return "useful" if self.useful else "noisy"
