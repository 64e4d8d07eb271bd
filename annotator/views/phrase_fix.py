"""Mending the phrase that a search has found, and taking that back."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotator.models import Change, Split, Utterance
from annotator.services import access, phrase_fix, phrases
from annotator.views.base import ProjectRequest, asked_id, project_view
from annotator.views.paging import PAGE_SIZE
from mlcore.errors import InputError


class FixForm(forms.Form):
    """The filters come in the query string, which also leads back to the search."""

    entity = forms.CharField()
    type = forms.CharField(required=False)
    unmarked = forms.BooleanField(required=False)
    label = forms.CharField(required=False)
    # Each is an utterance's id and that of its newest change, as in "12:3".
    seen = forms.Field(widget=forms.MultipleHiddenInput)

    def clean_seen(self) -> dict[int, int]:
        ticked = self.cleaned_data["seen"][:PAGE_SIZE]
        pair = forms.RegexField(r"^[0-9]{1,18}:[0-9]{1,18}$")
        return {int(a): int(b) for a, b in (pair.clean(value).split(":") for value in ticked)}


def offer(
    request: ProjectRequest, split: Split, rows: list[Utterance], filters: dict[str, Any]
) -> dict[str, Any]:
    """What the search page needs to offer a fix, and to offer taking the last one back."""
    if request.role not in access.LEADS or not filters["entity"]:
        return {}
    target, done = _target(filters), asked_id(request, "fixed")
    return {
        "fixable": {row.pk for row in rows if target.places(row)},
        "usual_type": phrases.usual_type(split, target.entity, besides=target.type),
        "fixed": done and _fixes(request).filter(pk=done).first(),
    }


@require_POST
@project_view(access.LEADS)
def apply(request: ProjectRequest) -> HttpResponse:
    data = request.GET.copy()
    data.update(request.POST)
    form = FixForm(data)
    if not form.is_valid():
        raise InputError("Tick the utterances to mend.")
    asked = form.cleaned_data
    change = phrase_fix.apply(
        request.project, _target(asked), asked["label"], seen=asked["seen"], author=request.user
    )
    if left := len(asked["seen"]) - change.revisions.count():
        messages.info(
            request,
            f"Left alone: {left} that had this label already, had changed meanwhile, "
            "or wait for an audit.",
        )
    return _to_the_search(request, fixed=change.pk)


@require_POST
@project_view(access.LEADS)
def undo(request: ProjectRequest, pk: int) -> HttpResponse:
    change = get_object_or_404(_fixes(request), pk=pk)
    restored = phrase_fix.undo(change, request.user)
    messages.success(request, f"Utterances restored: {restored} of {change.revisions.count()}.")
    return _to_the_search(request)


def _target(filters: dict[str, Any]) -> phrase_fix.Target:
    return phrase_fix.Target(filters["entity"], filters["type"], filters["unmarked"])


def _fixes(request: ProjectRequest) -> QuerySet[Change]:
    """Those from the review desk are undone there."""
    return request.project.changes.filter(reason=Change.Reason.BULK_FIX, bulk_fix=None)


def _to_the_search(request: ProjectRequest, **more: int) -> HttpResponse:
    return redirect(reverse("browse", args=[request.project.slug], query=request.GET.dict() | more))
