"""The lead's dashboard: F1 before and after review."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator import charts
from annotator.models import Project, SplitName
from annotator.services import (
    access,
    evaluations,
    hold_out,
    jobs,
    rounds,
    scans,
    training,
)
from annotator.services.progress import split_check
from annotator.services.reports import Scoreboard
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


def figures(project: Project) -> dict[str, Any]:
    """What the dashboard and the report to forward both show."""
    board = Scoreboard(project)
    splits = {split.name: split for split in project.splits.all()}
    train, current_round = splits[SplitName.TRAIN], rounds.current(project)
    points = board.f1_by_reviewed()
    return {
        "project": project,
        "board": board,
        "comparison": board.before_and_after(),
        "distillation": board.after
        and board.distilled
        and board.compare(board.after, board.distilled),
        "train": train,
        "test": splits[SplitName.TEST],
        "round": current_round,
        "reviewed_share": current_round.reviewed / max(1, train.size),
        "test_check": split_check.status(project),
        "rounds_chart": charts.line_chart(
            points if len(points) > 1 else [],
            x_title="Share of the training split reviewed",
            y_title="Overall F1",
            x_format="{:.0%}".format,
            y_format=lambda f1: f"{100 * f1:.1f}",
            x_step=0.01,
            y_step=0.001,
        ),
    }


@require_POST
@project_view(access.MANAGERS)
def scan(request: ProjectRequest) -> HttpResponse:
    if scans.launch(request.project).artefact:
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
