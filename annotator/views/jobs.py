from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotator.services import access, jobs
from annotator.views.base import ProjectRequest, project_view, way_back


@require_POST
@project_view(access.MANAGERS)
def cancel(request: ProjectRequest, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(request.project.jobs, pk=pk))
    return redirect(way_back(request))


@require_POST
@project_view(access.MANAGERS)
def retry(request: ProjectRequest, pk: int) -> HttpResponse:
    jobs.retry(get_object_or_404(request.project.jobs, pk=pk))
    return redirect(way_back(request))
