"""The Calls pages: the overview, the calls behind a bar, and one call."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotator.api.insights import CallUploadSerializer, RatingSerializer, csv_response
from annotator.models import Job
from annotator.models.calls import KEY_LENGTH
from annotator.services import access, jobs
from annotator.services.insights import analyses, calls, findings
from annotator.views.base import ProjectRequest, project_view
from mlcore.errors import InputError

_CALLS_PER_PAGE = 25
_CHARTS = {"intent": "Why people ring", "concept": "Key concepts", "category": "Categories"}


@require_http_methods(["GET", "POST"])
@project_view(access.MANAGERS)
def overview(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, analyses.AnalysisOptions.as_last_time(request.project)
    if request.method == "POST":
        form = analyses.AnalysisOptions(request.POST)
        try:
            analyses.launch(project, **form.chosen())
            return redirect("calls", project.slug)
        except InputError as error:
            messages.error(request, str(error))
    summary, job = findings.overview(project), jobs.summarise(analyses.newest_jobs(project))
    context = {
        **summary,
        "charts": [
            (kind, title, summary.get("top", {}).get(kind)) for kind, title in _CHARTS.items()
        ],
        "job": job,
        "is_running": job.state in Job.UNFINISHED,
        "form": form,
    }
    return render(request, "calls/overview.html", context, status=400 if form.is_bound else 200)


@require_POST
@project_view(access.MANAGERS)
def upload(request: ProjectRequest) -> HttpResponse:
    files = CallUploadSerializer(data={"file": request.FILES.getlist("file")})
    if not files.is_valid():
        raise InputError("Choose one or more files of calls.")
    counts = files.run(request.project)
    messages.success(
        request, "Calls added: {added}. Already there: {already_there}.".format(**counts)
    )
    return redirect("calls", request.project.slug)


@require_GET
@project_view(access.MANAGERS)
def download(request: ProjectRequest) -> HttpResponseBase:
    return csv_response(request.project)


@require_GET
@project_view(access.MANAGERS)
def call_list(request: ProjectRequest) -> HttpResponse:
    topic = request.GET.get("topic", "")
    found = findings.calls_about(request.project, request.GET.get("kind", ""), topic)
    page = Paginator(found, _CALLS_PER_PAGE).get_page(request.GET.get("page"))
    results = findings.results_of(request.project, list(page))
    rows = [(call, results.get(call.pk)) for call in page]
    return render(request, "calls/list.html", {"page": page, "rows": rows, "topic": topic})


@require_http_methods(["GET", "POST"])
@project_view(access.MANAGERS)
def call_page(request: ProjectRequest, pk: int) -> HttpResponse:
    call = get_object_or_404(request.project.calls, pk=pk)
    if request.method == "POST":
        rating = RatingSerializer(data=request.POST)
        if not rating.is_valid():
            raise InputError("That mark was not understood. Reload the page.")
        findings.rate(call, request.user, **rating.validated_data)
        here = reverse("call", args=[request.project.slug, pk])
        return redirect(f"{here}#{rating.validated_data['kind']}s")
    context: dict[str, Any] = {"call": call, "types": [*request.project.entity_types, "concept"]}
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
    for concept in result["concepts"]:
        for sentence, start, end in concept["mentions"]:
            concepts[sentence].append((start, end, "concept"))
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
    path("<int:pk>/", call_page, name="call"),
    path("<int:pk>/delete/", delete, name="call-delete"),
]
