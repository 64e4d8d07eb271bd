"""Keeping every model's scores in step with the test labels."""

from django.db.models import QuerySet

from annotator.models import Job, Project, SplitName, TrainedModel
from annotator.services import jobs, labels, reshaping


def scoreable(project: Project) -> QuerySet[TrainedModel]:
    """The trained models, less those that saw the test split before it was held out."""
    trained = project.trained_models.exclude(artefact="")
    return trained.filter(snapshot__number__gte=reshaping.held_out_at(project))


def unscored(project: Project, test_version: int) -> QuerySet[TrainedModel]:
    return scoreable(project).exclude(evaluations__test_version=test_version).order_by("pk")


def refresh(project: Project) -> Job | None:
    """The job that will bring the scores up to date, or None if they are.

    It is safe to ask at any time. A job that failed at this very task is returned, not repeated.
    """
    test = project.splits.get(name=SplitName.TEST)
    models = list(unscored(project, test.version).values_list("pk", flat=True))
    if not (test.size and models):
        return None
    task = {"test_version": test.version, "models": models}
    with labels.locked(project):
        if reshaping.is_pending(project):
            return None
        job = project.jobs.filter(kind="evaluate").order_by("pk").last()
        if job and job.state == Job.State.QUEUED:
            # A job looks for unscored models when it starts, so it will find these too.
            job.options = task
            job.save(update_fields=["options"])
        if job and job.options == task:
            return job
        return jobs.enqueue(project, "evaluate", "Scoring on the test split", options=task)
