"""One utterance: its call, its history, and a lead's changes to it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.api.review.items import SpanSerializer
from annotator.services import access, editing, labels, search
from annotator.views.base import ProjectRequest, project_view
from mlcore.corpus.spans import spans_to_dicts
from mlcore.errors import InputError


class EditForm(forms.Form):
    seen = forms.IntegerField()
    spans = forms.JSONField(required=False)

    def clean_spans(self) -> Any:
        spans = SpanSerializer(data=self.cleaned_data["spans"], many=True)
        if not spans.is_valid():
            raise forms.ValidationError("These are not spans.")
        return spans.validated_data


class RevertForm(forms.Form):
    seen = forms.IntegerField()
    to = forms.IntegerField()


@project_view(access.MANAGERS)
def detail(request: ProjectRequest, pk: int) -> HttpResponse:
    utterance = search.find(request.project, pk)
    history = list(labels.history([utterance]).select_related("change__author").reverse())
    # From the history, so that what is shown is the revision that an edit will name.
    utterance.spans, utterance.status = history[0].spans, history[0].status
    context = {
        "utterance": utterance,
        "history": history,
        "turns": search.with_neighbours(utterance),
        "flags": utterance.flags.filter(resolved_at=None).select_related("author"),
        "editor": {
            "text": utterance.text,
            "bounds": utterance.central().bounds(),
            "spans": spans_to_dicts(utterance.spans or ()),
            "types": request.project.entity_types,
        },
    }
    return render(request, "browse/utterance.html", context)


@require_POST
@project_view(access.LEADS)
def edit(request: ProjectRequest, pk: int) -> HttpResponse:
    utterance, asked = search.find(request.project, pk), _cleaned(EditForm(request.POST))
    editing.edit(request.project, utterance, author=request.user, **asked)
    messages.success(request, "The labels are saved.")
    return redirect("utterance", request.project.slug, pk)


@require_POST
@project_view(access.LEADS)
def revert(request: ProjectRequest, pk: int) -> HttpResponse:
    utterance, asked = search.find(request.project, pk), _cleaned(RevertForm(request.POST))
    editing.revert(request.project, utterance, author=request.user, **asked)
    messages.success(request, "The earlier labels are back.")
    return redirect("utterance", request.project.slug, pk)


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError("The page sent an incomplete change. Nothing was stored; try again.")
    return form.cleaned_data
