"""The Progress pages: when to stop, who did what, and what was changed into what."""

import math
from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.charts import line_chart
from annotator.models import Queue, SplitName
from annotator.services import access, flags, search
from annotator.services.progress import audits, corrections, hits, reviewers, sources, split_check
from annotator.views.base import ProjectRequest, project_view
from annotator.views.paging import page_of
from mlcore.errors import InputError

# The stylesheet has the classes heat-0 to heat-4.
_HEAT_LEVELS = 4


class AuditForm(forms.Form):
    size = forms.IntegerField(min_value=1, max_value=audits.MAX_SIZE, initial=audits.DEFAULT_SIZE)


@project_view(access.MANAGERS)
def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    found, audit = hits.measure(project), audits.newest(project)
    context = {
        "train": project.splits.get(name=SplitName.TRAIN),
        "hits": found,
        "chart": line_chart(found.curve, x_title="Verdicts", y_title="Hit rate", y_range=(0, 1)),
        "audit": audit,
        "finding": audit.finding if audit else None,
        "audit_form": AuditForm(),
        "check": split_check.status(project),
        "open_flags": flags.of(project).count(),
    }
    return render(request, "progress/overview.html", context)


@require_POST
@project_view(access.LEADS)
def start_audit(request: ProjectRequest) -> HttpResponse:
    form = AuditForm(request.POST)
    if not form.is_valid():
        raise InputError(f"An audit's size is a whole number from 1 to {audits.MAX_SIZE:,}.")
    audits.start(request.project, form.cleaned_data["size"])
    return _done(request, "The sample is drawn, and waits at the review desk.")


@require_POST
@project_view(access.LEADS)
def discard_audit(request: ProjectRequest) -> HttpResponse:
    audits.discard(request.project)
    return _done(request, "The audit is discarded. Its verdicts stay.")


@require_POST
@project_view(access.LEADS)
def start_test_check(request: ProjectRequest) -> HttpResponse:
    split_check.start(request.project)
    return _done(request, "The test split waits at the review desk.")


@project_view(access.MANAGERS)
def people(request: ProjectRequest) -> HttpResponse:
    project = request.project
    context = {
        "page": page_of(request, reviewers.measure(project)),
        "agreement": reviewers.agreement(project),
        "max_pairs": reviewers.MAX_PAIRS,
        "second_opinions": sum(reviewers.waiting(project, Queue.Kind.SECOND_OPINION).values()),
        "disputes": reviewers.waiting(project, Queue.Kind.ADJUDICATION),
    }
    return render(request, "progress/reviewers.html", context)


@project_view(access.MANAGERS)
def original_annotators(request: ProjectRequest) -> HttpResponse:
    page = page_of(request, sources.measure(request.project))
    return render(request, "progress/sources.html", {"page": page})


@project_view(access.MANAGERS)
def changes(request: ProjectRequest) -> HttpResponse:
    split = search.split_of(request.project, request.GET.get("split", ""))
    counts = corrections.count(split)
    context = {
        "split": split,
        "total": counts.total(),
        "matrix": _matrix(corrections.by_type(counts), request.project.entity_types),
        "page": page_of(request, counts.most_common()),
    }
    return render(request, "progress/changes.html", context)


def _matrix(counts: Counter[tuple[str | None, str | None]], types: list[str]) -> dict[Any, Any]:
    """For each type before, a (type after, count, heat) for each type that any change involves."""
    involved = {name for pair in counts for name in pair}
    names = [*(name for name in types if name in involved), None]
    most = max(counts.values(), default=1)
    return {
        before: [
            (after, counts[before, after], math.ceil(_HEAT_LEVELS * counts[before, after] / most))
            for after in names
        ]
        for before in names
    }


def _done(request: ProjectRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("progress", request.project.slug)
