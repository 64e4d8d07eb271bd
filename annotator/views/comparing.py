"""Two models side by side, on a page and as files to forward."""

from pathlib import Path

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from annotator.services import access, evaluations, reports
from annotator.services.reports import Comparison, Scoreboard
from annotator.views.base import ProjectRequest, project_view
from annotator.views.dashboard import figures
from annotator.views.paging import page_of
from mlcore.corpus.cells import write_rows
from mlcore.errors import InputError


@require_safe
@project_view(access.MANAGERS)
def compare(request: ProjectRequest) -> HttpResponse:
    evaluations.refresh(request.project)
    board = Scoreboard(request.project)
    context: dict[str, object] = {"board": board}
    if len(board.evaluations) > 1:
        comparison = _chosen(request, board)
        shows_right = request.GET.get("became") != "wrong"
        page = page_of(request, comparison.flipped(became_right=shows_right))
        context |= {
            "comparison": comparison,
            "became_right": len(comparison.flipped(became_right=True)),
            "became_wrong": len(comparison.flipped(became_right=False)),
            "shows_right": shows_right,
            "page": page,
            "flips": comparison.flips(list(page)),
        }
    return render(request, "models/compare.html", context)


@require_safe
@project_view(access.MANAGERS)
def report_csv(request: ProjectRequest) -> HttpResponse:
    rows = reports.table(_required(Scoreboard(request.project)), ("before", "after"))
    return _attachment(request, "".join(write_rows(rows)), "csv")


@require_safe
@project_view(access.MANAGERS)
def report_html(request: ProjectRequest) -> HttpResponse:
    context = figures(request.project)
    _required(context["board"])
    context["stylesheet"] = Path(settings.BASE_DIR, "static", "tagmend.css").read_text()
    return _attachment(request, render_to_string("dashboard/report.html", context), "html")


def _chosen(request: ProjectRequest, board: Scoreboard) -> Comparison:
    by_id = {str(evaluation.model_id): evaluation for evaluation in board.evaluations}
    first = by_id.get(request.GET.get("first", "")) or board.before or board.evaluations[0]
    second = by_id.get(request.GET.get("second", "")) or board.after or board.evaluations[-1]
    return board.compare(first, second, pooled=request.GET.get("seeds") != "one")


def _required(board: Scoreboard) -> Comparison:
    if not (board.before and board.after):
        raise InputError("The report needs a model from before review and one from after it.")
    return board.compare(board.before, board.after)


def _attachment(request: ProjectRequest, text: str, kind: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{request.project.slug}-report.{kind}")
    return HttpResponse(
        text, f"text/{kind}; charset=utf-8", headers={"Content-Disposition": disposition}
    )
