"""The Files page: upload a file, and download labels or changes."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods
from rest_framework.serializers import Serializer

from annotator.api.files import DownloadSerializer, UploadSerializer
from annotator.services import access
from annotator.views.base import ProjectRequest, project_view
from mlcore.corpus.formats import FORMATS
from mlcore.corpus.offsets import UNITS
from mlcore.errors import InputError

_SNAPSHOTS_SHOWN = 50


@require_http_methods(["GET", "POST"])
@project_view(access.MANAGERS)
def files(request: ProjectRequest) -> HttpResponse:
    if request.method == "GET":
        return _page(request)
    upload = UploadSerializer(data=request.POST.dict() | request.FILES.dict())
    try:
        _check(upload)
        return _page(request, report=upload.run(request.project, request.user))
    except InputError as error:
        return _page(request, refusal=str(error))


@require_GET
@project_view(access.MANAGERS)
def download(request: ProjectRequest) -> HttpResponseBase:
    asked = DownloadSerializer(data=request.GET)
    try:
        _check(asked)
        return asked.run(request.project)
    except InputError as error:
        return _page(request, download_refusal=str(error))


def _check(serializer: Serializer[Any]) -> None:
    if not serializer.is_valid():
        raise InputError("\n".join(f"{name}: {why[0]}" for name, why in serializer.errors.items()))


def _page(request: ProjectRequest, **outcome: object) -> HttpResponse:
    project = request.project
    context = {
        "splits": project.splits.order_by("pk"),
        "formats": list(FORMATS),
        "units": list(UNITS),
        "snapshots": project.snapshots.order_by("-number")[:_SNAPSHOTS_SHOWN],
        "asked": request.POST,
        **outcome,
    }
    refused = "refusal" in outcome or "download_refusal" in outcome
    return render(request, "files/files.html", context, status=400 if refused else 200)
