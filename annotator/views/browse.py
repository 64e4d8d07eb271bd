"""Searching a project's utterances, its inconsistent phrases, and its flags."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import Job, SplitName, Status
from annotator.services import access, flags, jobs, phrases, search
from annotator.views import phrase_fix
from annotator.views.base import ProjectRequest, project_view
from annotator.views.paging import page_of

# Each place takes a pattern match, so counting all those of a common word would take a second.
_MOST_UNMARKED = 5000


class SearchForm(forms.Form):
    """The only filters that there are. Anything else in the query string is ignored."""

    text = forms.CharField(required=False, max_length=search.MAX_QUERY_LENGTH)
    entity = forms.CharField(required=False, max_length=search.MAX_QUERY_LENGTH)
    status = forms.ChoiceField(required=False, choices=[("", "Any"), *Status.choices])
    split = forms.ChoiceField(required=False, choices=SplitName.choices)
    unmarked = forms.BooleanField(required=False)

    def __init__(self, data: Any, types: list[str]) -> None:
        super().__init__(data)
        choices = [("", "Any"), *zip(types, types, strict=True)]
        self.fields["type"] = forms.ChoiceField(required=False, choices=choices)


@project_view(access.MANAGERS)
def utterances(request: ProjectRequest) -> HttpResponse:
    split = search.split_of(request.project, request.GET.get("split", ""))
    form = SearchForm(request.GET.dict() | {"split": split.name}, request.project.entity_types)
    context: dict[str, Any] = {"form": form, "split": split}
    if form.is_valid():
        filters = {name: value for name, value in form.cleaned_data.items() if name != "split"}
        rows = search.utterances(split, **filters)
        if filters["entity"] and filters["unmarked"]:
            rows, context["most"] = rows[:_MOST_UNMARKED], _MOST_UNMARKED
        page = page_of(request, rows)
        context |= {"page": page, **phrase_fix.offer(request, split, list(page), filters)}
    return render(request, "browse/utterances.html", context)


@project_view(access.MANAGERS)
def inconsistent(request: ProjectRequest) -> HttpResponse:
    split = search.split_of(request.project, request.GET.get("split", ""))
    # While others review, a page that refreshes itself would start one count after another.
    if "X-Live" not in request.headers:
        phrases.refresh(split)
    job = phrases.newest_job(split)
    context = {
        "split": split,
        "page": page_of(request, phrases.inconsistent(split)),
        "activity": [jobs.summarise([job])] if job and job.state != Job.State.DONE else [],
    }
    return render(request, "browse/phrases.html", context)


@project_view(access.MANAGERS)
def flagged(request: ProjectRequest) -> HttpResponse:
    resolved = request.GET.get("resolved") == "true"
    page = page_of(request, flags.of(request.project, resolved=resolved))
    return render(request, "browse/flags.html", {"resolved": resolved, "page": page})


@require_POST
@project_view(access.LEADS)
def resolve_flag(request: ProjectRequest, pk: int) -> HttpResponse:
    flags.resolve(get_object_or_404(request.project.flags, pk=pk))
    messages.success(request, "The flag is resolved.")
    return redirect("flags", request.project.slug)
