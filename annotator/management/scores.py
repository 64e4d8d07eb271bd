from annotator.management.waiting import wait_for
from annotator.models import Project
from annotator.services import evaluations, jobs
from annotator.services.reports import Scoreboard


def wait_for_scores(project: Project) -> Scoreboard:
    """Once every model has been scored on the test labels as they are now."""
    if job := evaluations.refresh(project):
        jobs.retry(job)
        wait_for(project.jobs.filter(pk=job.pk))
    return Scoreboard(project)
