"""Stopping a job, and starting it again."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotator.services import access, jobs
from annotator.views.base import ProjectRequest, project_view, way_back


@require_POST
@project_view(access.MANAGERS)
def cancel(request: ProjectRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=pk)
    if jobs.cancel(job):
        messages.info(request, f"Cancelled: {job.title}.")
    else:
        messages.info(request, f"It is too late to cancel: {job.title}.")
    return redirect(way_back(request))


@require_POST
@project_view(access.MANAGERS)
def retry(request: ProjectRequest, pk: int) -> HttpResponse:
    jobs.retry(get_object_or_404(request.project.jobs, pk=pk))
    return redirect(way_back(request))
