"""The Calls pages: the overview, the calls behind a bar, and one call.

An annotator gets only the last, to mark its insights.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotator.api.insights import CallUploadSerializer, csv_response
from annotator.models import Job, Project, Role
from annotator.models.calls import KEY_LENGTH
from annotator.services import access, jobs
from annotator.services.importing import staging
from annotator.services.insights import analyses, calls, findings
from annotator.views.base import ProjectRequest, asked_id, project_view
from mlcore.errors import InputError
from mlcore.insights.formats.descriptions import read_categories

_CALLS_PER_PAGE = 25


@require_http_methods(["GET", "POST"])
@project_view(access.EVERYONE)
def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        access.require(request.user, project, access.MANAGERS)
        form = analyses.AnalysisOptions(request.POST)
        try:
            analyses.launch(project, **_with_documents(request, form.chosen()))
            return redirect("calls", project.slug)
        except InputError as error:
            messages.error(request, str(error))
    elif request.role == Role.ANNOTATOR:
        return redirect("next-call", project.slug)
    else:
        form = analyses.AnalysisOptions.as_last_time(project)
    imports = staging.imports(project, [staging.CALLS])
    # Before the rest: a job that ends in between makes the page refresh once more.
    activity = staging.activity(project, staging.CALLS)
    if (analysis := jobs.summarise(analyses.newest_jobs(project))).step:
        activity.append(analysis)
    imported = imports.filter(pk=asked_id(request, "job") or 0).first() or _last_refusal(project)
    context = findings.overview(project) | {
        "activity": activity,
        "is_live": any(not work.has_stopped for work in activity),
        "imported": imported,
        "report": imported and staging.report_of(imported),
        "form": form,
    }
    return render(request, "calls/overview.html", context, status=400 if form.is_bound else 200)


def _last_refusal(project: Project) -> Job | None:
    """Whoever left the page during an import must still learn that it failed."""
    job = project.jobs.filter(kind__in=(staging.CALLS, analyses.ANALYSE)).order_by("pk").last()
    return job if job and job.kind == staging.CALLS and job.state == Job.State.FAILED else None


def _with_documents(request: ProjectRequest, options: dict[str, Any]) -> dict[str, Any]:
    categories = options.setdefault("categories", {})
    for upload in request.FILES.getlist("documents"):
        # The reader takes a path, and Django keeps a small upload in memory.
        with NamedTemporaryFile(dir=settings.HOME) as copy:
            copy.writelines(upload.chunks())
            copy.flush()
            for name, documents in read_categories(Path(copy.name), name=upload.name or "").items():
                categories.setdefault(name, []).extend(documents)
    return options


@require_POST
@project_view(access.MANAGERS)
def upload(request: ProjectRequest) -> HttpResponse:
    asked = {"file": request.FILES.getlist("file"), "encoding": request.POST.get("encoding", "")}
    files = CallUploadSerializer(data=asked)
    if not files.is_valid():
        raise InputError("Choose one or more files of calls.")
    job = files.launch(request.project)
    return redirect(reverse("calls", args=[request.project.slug], query={"job": job.pk}))


@require_GET
@project_view(access.MANAGERS)
def download(request: ProjectRequest) -> HttpResponseBase:
    return csv_response(request.project)


@require_GET
@project_view(access.MANAGERS)
def call_list(request: ProjectRequest) -> HttpResponse:
    topic = request.GET.get("topic", "")
    found = findings.calls_about(request.project, request.GET.get("kind", ""), topic)
    if name := request.GET.get("name", "").replace("\0", "").strip():
        found = found.filter(name__icontains=name[:KEY_LENGTH])
    page = Paginator(found, _CALLS_PER_PAGE).get_page(request.GET.get("page"))
    results = findings.results_of(request.project, list(page))
    rows = [(call, results.get(call.pk)) for call in page]
    return render(request, "calls/list.html", {"page": page, "rows": rows, "topic": topic})


@require_GET
@project_view(access.EVERYONE)
def next_call(request: ProjectRequest) -> HttpResponse:
    if call := findings.next_to_mark(request.project, asked_id(request, "after") or 0):
        return redirect("call", request.project.slug, call)
    return render(request, "calls/marked.html")


@require_GET
@project_view(access.EVERYONE)
def call_page(request: ProjectRequest, pk: int) -> HttpResponse:
    call = get_object_or_404(request.project.calls, pk=pk)
    context: dict[str, Any] = {"call": call}
    if result := findings.results_of(request.project, [call]).get(pk):
        marks = {(r.kind, r.text): r.useful for r in call.ratings.filter(reviewer=request.user)}
        for kind, part, field, _ in analyses.PARTS:
            for item in result[part]:
                item["key"] = item[field][:KEY_LENGTH]
                item["useful"] = marks.get((kind, item["key"]))
        context |= {"result": result, "turns": _turns(call.content["turns"], result)}
    return render(request, "calls/call.html", context)


@require_POST
@project_view(access.LEADS)
def delete(request: ProjectRequest, pk: int) -> HttpResponse:
    calls.delete_call(get_object_or_404(request.project.calls, pk=pk))
    messages.success(request, "The call is deleted.")
    return redirect("call-list", request.project.slug)


def _turns(turns: list[Any], result: dict[str, Any]) -> list[tuple[str, list[Any]]]:
    """Each turn's speaker and sentences, with the spans and the intent to show on each."""
    sentences = result["sentences"]
    concepts = defaultdict(list)
    for rank, concept in enumerate(result["concepts"], 1):
        for sentence, start, end in concept["mentions"]:
            concepts[sentence].append((start, end, f"#{rank}"))
    for n, sentence in enumerate(sentences):
        sentence["spans"] = sorted(_without_overlaps(sentence.get("entities", []) + concepts[n]))
    for rank, intent in enumerate(result["intents"], 1):
        sentences[intent["sentences"][0]]["starts_intent"] = rank
        for n in intent["sentences"]:
            sentences[n]["in_intent"] = True
    by_turn = groupby(sentences, key=lambda sentence: sentence["turn"])
    return [(turns[n]["speaker"], list(own)) for n, own in by_turn]


def _without_overlaps(spans: list[Any]) -> Iterator[tuple[int, int, str]]:
    """An earlier span in the list wins."""
    taken: set[int] = set()
    for start, end, label in spans:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            yield start, end, label


urlpatterns = [
    path("", overview, name="calls"),
    path("upload/", upload, name="call-upload"),
    path("csv/", download, name="calls-csv"),
    path("list/", call_list, name="call-list"),
    path("next/", next_call, name="next-call"),
    path("<int:pk>/", call_page, name="call"),
    path("<int:pk>/delete/", delete, name="call-delete"),
]
