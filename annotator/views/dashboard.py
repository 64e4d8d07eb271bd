"""The lead's dashboard: F1 before and after review."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.report import download_report, figures
from annotator.services import access, evaluations, hold_out, jobs, leases, scans, training
from annotator.views.base import ProjectRequest, project_view


@require_safe
@project_view(access.EVERYONE)
def dashboard(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if request.role not in access.MANAGERS:
        return redirect("review", project.slug)
    evaluations.refresh(project)
    activity = jobs.activity(project)
    context = figures(project) | {
        "activity": activity,
        # Such as "scan" and "train".
        "running": {w.job.kind.split(".")[0] for w in activity if w.job and not w.has_stopped},
        "queue": leases.newest_ranked_queue(project),
    }
    return render(request, "dashboard/page.html", context | {"next_step": _next_step(context)})


def _next_step(state: dict[str, Any]) -> str:
    """A test split is best made before the scan, but a lead may go on without one."""
    if not state["train"].size:
        return "upload"
    if not state["queue"]:
        return "scan" if state["test"].size or "scan" in state["running"] else "test"
    if state["round"].number == 1 and not state["running"] & {"train", "evaluate"}:
        return "review"
    return "train" if state["test"].size else "test"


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
    hold_out.launch(request.project, request.user)
    return redirect("project", request.project.slug)
