"""The lead's dashboard: F1 before and after review."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.report import download_report, figures
from annotator.services import (
    access,
    evaluations,
    hold_out,
    jobs,
    scans,
    training,
)
from annotator.views.base import ProjectRequest, project_view


@require_safe
@project_view(access.EVERYONE)
def dashboard(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if request.role not in access.MANAGERS:
        return redirect("review", project.slug)
    evaluations.refresh(project)
    context = {"activity": jobs.activity(project), "has_scan": project.scans.exists()}
    return render(request, "dashboard/page.html", context | figures(project))


@require_safe
@project_view(access.MANAGERS)
def report(request: ProjectRequest, kind: str) -> HttpResponse:
    return download_report(request.project, kind)


@require_POST
@project_view(access.MANAGERS)
def scan(request: ProjectRequest) -> HttpResponse:
    if scans.repeat(request.project).artefact:
        messages.info(request, "The labels have not changed since the last scan.")
    return redirect("project", request.project.slug)


@require_POST
@project_view(access.MANAGERS)
def retrain(request: ProjectRequest) -> HttpResponse:
    if all(model.artefact for model in training.retrain(request.project)):
        messages.info(request, "The labels have not changed since the last training.")
    return redirect("project", request.project.slug)


@require_POST
@project_view(access.MANAGERS)
def hold_out_test(request: ProjectRequest) -> HttpResponse:
    moved = hold_out.hold_out(request.project, request.user)
    messages.success(request, f"{moved:,} utterances are now the test split.")
    return redirect("project", request.project.slug)
