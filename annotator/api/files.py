"""Uploading a file into a project, and downloading its labels. The Files page uses these too."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.work.jobs import JobSerializer
from annotator.models import Job, Project, SplitName
from annotator.services import exporting
from annotator.services.importing import staging
from mlcore.corpus.formats import FORMATS
from mlcore.corpus.offsets import UNITS


def _optional_text(help_text: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=help_text)


class SplitAndFormatSerializer(serializers.Serializer[Any]):
    split = serializers.ChoiceField(SplitName.values, default=SplitName.TRAIN.value)
    format = serializers.ChoiceField(list(FORMATS), default="", allow_blank=True)


class UploadSerializer(SplitAndFormatSerializer):
    file = serializers.FileField(allow_empty_file=True)
    dry_run = serializers.BooleanField(default=False, help_text="Check, and store nothing.")
    ignore_ids = serializers.BooleanField(default=False, help_text="Match utterances by text.")
    encoding = _optional_text("Such as utf-8 or cp1251.")
    text_column = _optional_text("The column or key of the tokens or text.")
    tag_column = _optional_text("The column or key of the tags or spans.")
    offsets = serializers.ChoiceField(list(UNITS), default="", allow_blank=True)
    tag_names = _optional_text("The tags that 0, 1, 2 stand for, such as O,B-PER,I-PER.")

    def launch(self, project: Project, user: User) -> Job:
        options = dict(self.validated_data)
        upload = options.pop("file")
        title = f"{'Checking' if options['dry_run'] else 'Importing'} {upload.name}"
        return staging.enqueue(
            project, staging.UTTERANCES, title, [upload], author=user.username, **options
        )


class ImportJobSerializer(JobSerializer):
    report = serializers.SerializerMethodField(help_text="Null until the job is done.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "report"]

    def get_report(self, job: Job) -> dict[str, Any] | None:
        return staging.report_of(job)


def import_started(job: Job) -> Response:
    headers = {"Location": reverse("api:import-job", args=[job.project.slug, job.pk])}
    return Response(ImportJobSerializer(job).data, status.HTTP_202_ACCEPTED, headers=headers)


class DownloadSerializer(SplitAndFormatSerializer):
    content = serializers.ChoiceField(exporting.CONTENTS, default="current")
    snapshot = serializers.IntegerField(default=None, allow_null=True)

    def run(self, project: Project) -> StreamingHttpResponse:
        options = dict(self.validated_data)
        export = exporting.export(project, options.pop("split"), **options)
        disposition = content_disposition_header(True, export.file_name) or ""
        return StreamingHttpResponse(
            export.chunks, "application/octet-stream", headers={"Content-Disposition": disposition}
        )


class ImportView(ProjectAPIView):
    """Start a job that imports a file, all or nothing. `Location` says where to follow it."""

    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={202: ImportJobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        upload = UploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        return import_started(upload.launch(self.project, self.user))


class ImportJobView(ProjectAPIView, RetrieveAPIView[Job]):
    """An import's progress, and then its `report`, or in `error` a bad file's problems by line."""

    serializer_class = ImportJobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return staging.imports(self.project)


class ExportView(ProjectAPIView):
    """Download a split's labels, now or at a snapshot, or the list of changes to them."""

    serializer_class = DownloadSerializer

    def perform_content_negotiation(
        self, request: Request, force: bool = False
    ) -> tuple[BaseRenderer, str]:
        # `format` names the file's format here, and not a renderer.
        return JSONRenderer(), "application/json"

    @extend_schema(
        parameters=[DownloadSerializer],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        download = DownloadSerializer(data=request.query_params)
        download.is_valid(raise_exception=True)
        return download.run(self.project)
