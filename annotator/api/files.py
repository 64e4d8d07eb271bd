"""Uploading a file into a project, and downloading its labels. The Files page uses these too."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.uploads import on_disk
from annotator.models import Project, SplitName
from annotator.services import exporting
from annotator.services.importing import ImportReport, import_utterances
from mlcore.corpus.formats import FORMATS, Options, read_utterances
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

    def run(self, project: Project, user: User) -> ImportReport:
        options = dict(self.validated_data)
        upload, split = options.pop("file"), options.pop("split")
        flags = {name: options.pop(name) for name in ("dry_run", "ignore_ids")}
        with on_disk(upload) as copy:
            file = read_utterances(copy, Options(**options), name=upload.name)
            return import_utterances(project.slug, file, split, author=user, **flags)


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
    """Import a file, all or nothing. 400 lists a bad file's first problems by line."""

    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "application/json"): OpenApiTypes.OBJECT})
    def post(self, request: Request, slug: str) -> Response:
        upload = UploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        report = upload.run(self.project, self.user)
        notes = {what: count for what, count in report.notes.items() if count}
        return Response(asdict(report) | {"notes": notes}, status.HTTP_200_OK)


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
