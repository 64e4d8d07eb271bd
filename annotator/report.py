"""What the dashboard shows, and the same as a file to forward."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from annotator import charts
from annotator.models import Project, SplitName
from annotator.services import reports, rounds
from annotator.services.progress import split_check
from annotator.services.reports import Scoreboard
from mlcore.corpus.cells import write_rows
from mlcore.errors import InputError


def figures(project: Project) -> dict[str, Any]:
    board = Scoreboard(project)
    splits = {split.name: split for split in project.splits.all()}
    train, current_round = splits[SplitName.TRAIN], rounds.current(project)
    points = board.f1_by_reviewed()
    return {
        "project": project,
        "board": board,
        "has_scores": bool(board.before and board.after),
        "comparison": board.before_and_after(),
        "aids": board.aids(),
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


def download_report(project: Project, kind: str) -> HttpResponse:
    """`kind` is csv or html."""
    shown = figures(project)
    board = shown["board"]
    if not shown["has_scores"]:
        raise InputError("The report needs a model from before review and one from after it.")
    if kind == "csv":
        header, *rows = reports.table(shown["comparison"], ("before", "after"))
        caveats = " ".join(board.caveats())
        text = "".join(write_rows([[*header, "caveats"], *([*row, caveats] for row in rows)]))
    else:
        stylesheet = Path(settings.BASE_DIR, "static", "tagmend.css").read_text()
        text = render_to_string("dashboard/report.html", shown | {"stylesheet": stylesheet})
    headers = {
        "Content-Disposition": content_disposition_header(True, f"{project.slug}-report.{kind}")
    }
    return HttpResponse(text, f"text/{kind}; charset=utf-8", headers=headers)
