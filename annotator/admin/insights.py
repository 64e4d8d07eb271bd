from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from annotator.admin.base import LaunchAdmin
from annotator.admin.jobs import JobAdmin
from annotator.models import Job, Project
from annotator.services.insights import analyses


class AnalysisJobAdmin(JobAdmin, LaunchAdmin):
    options_form = analyses.AnalysisOptions
    launch_title = "Analyse a project's calls"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related(None).filter(kind=analyses.ANALYSE)

    def launch(self, project: Project, **options: Any) -> Job:
        return analyses.launch(project, **options)
