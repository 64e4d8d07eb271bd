"""Two models side by side."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotator.services import access, evaluations
from annotator.services.reports import Comparison, Scoreboard
from annotator.views.base import ProjectRequest, project_view
from annotator.views.paging import page_of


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


def _chosen(request: ProjectRequest, board: Scoreboard) -> Comparison:
    by_id = {str(evaluation.model_id): evaluation for evaluation in board.evaluations}
    first = by_id.get(request.GET.get("first", "")) or board.before or board.evaluations[0]
    second = by_id.get(request.GET.get("second", "")) or board.after or board.evaluations[-1]
    return board.compare(first, second, pooled=request.GET.get("seeds") != "one")
