"""The Files page: upload a file, and download labels or changes."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods
from rest_framework.serializers import Serializer

from annotator.api.files import DownloadSerializer, UploadSerializer
from annotator.services import access
from annotator.services.importing import ImportReport, staging
from annotator.views.base import ProjectRequest, asked_id, project_view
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
    except InputError as error:
        return _page(request, str(error))
    job = upload.launch(request.project, request.user)
    return redirect(f"{request.path}?job={job.pk}")


@require_GET
@project_view(access.MANAGERS)
def download(request: ProjectRequest) -> HttpResponseBase:
    asked = DownloadSerializer(data=request.GET)
    try:
        _check(asked)
        return asked.run(request.project)
    except InputError as error:
        return _page(request, str(error))


def _check(serializer: Serializer[Any]) -> None:
    if not serializer.is_valid():
        raise InputError("\n".join(f"{name}: {why[0]}" for name, why in serializer.errors.items()))


def _page(request: ProjectRequest, refusal: str = "") -> HttpResponse:
    project, imports = request.project, staging.imports(request.project, [staging.UTTERANCES])
    # Before the rest: an import that ends in between makes the page refresh once more.
    activity = staging.activity(project, staging.UTTERANCES)
    job = imports.filter(pk=asked_id(request, "job") or 0).first()
    stored = staging.report_of(job) if job else None
    report = ImportReport.from_dict(stored) if stored else None
    splits = project.splits.order_by("pk")
    context = {
        "refusal": refusal,
        "activity": activity,
        "job": job,
        "report": report,
        # The next file is another one, unless this one was refused or only checked.
        "asked": job.options if job and (not report or report.dry_run) else {},
        "splits": splits,
        "has_utterances": any(split.size for split in splits),
        "formats": list(FORMATS),
        "units": list(UNITS),
        "snapshots": project.snapshots.order_by("-number")[:_SNAPSHOTS_SHOWN],
    }
    return render(request, "files/files.html", context, status=400 if refusal else 200)
