"""Calls and their insights. The Calls pages use these serializers too."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.files import ImportJobSerializer, import_started
from annotator.models import Call, Insight, Job, Project
from annotator.services import access, jobs
from annotator.services.importing import staging
from annotator.services.insights import analyses, calls, findings
from mlcore.corpus.cells import write_rows
from mlcore.insights.settings import WEIGHTS_HELP


class CallUploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    encoding = serializers.CharField(default="", allow_blank=True, help_text="Such as cp1251.")

    def launch(self, project: Project) -> Job:
        files, encoding = self.validated_data["file"], self.validated_data["encoding"]
        return staging.enqueue(project, staging.CALLS, "Importing calls", files, encoding=encoding)


class AnalysisSerializer(serializers.Serializer[Any]):
    categories = serializers.DictField(
        required=False, help_text="Each name's description, or list of documents."
    )
    weights = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text=WEIGHTS_HELP
    )
    adapt = serializers.BooleanField(required=False, help_text="Adapt the encoder first.")


class RatingSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(findings.RATED_KINDS)
    text = serializers.CharField(
        trim_whitespace=False, help_text="The phrase, or the intent's text."
    )
    useful = serializers.BooleanField(allow_null=True, help_text="Null withdraws the mark.")


class CallSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    insights = serializers.SerializerMethodField(help_text="As `tagmend insights` prints them.")

    def get_insights(self, call: Call) -> dict[str, Any] | None:
        results: dict[int, dict[str, Any]] = self.context["results"]
        return results.get(call.pk)


def csv_response(project: Project) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{project.slug}-insights.csv") or ""
    return StreamingHttpResponse(
        write_rows(findings.rows(project)),
        "text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


class CallsAPIView(ProjectAPIView):
    serializer_class: type[serializers.Serializer[Any]] = CallSerializer

    def serialized(self, chosen: Any) -> Any:
        context = {"results": findings.results_of(self.project, chosen)}
        return CallSerializer(chosen, many=True, context=context).data

    def call(self) -> Call:
        return get_object_or_404(self.project.calls.defer("content"), pk=self.kwargs["pk"])


class CallListView(CallsAPIView):
    """The calls with their insights, or those behind one `kind` and `topic`. POST imports files."""

    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Call]:
        asked = self.request.query_params
        return findings.calls_about(self.project, asked.get("kind", ""), asked.get("topic", ""))

    @extend_schema(
        parameters=[OpenApiParameter("kind", enum=Insight.Kind.values), OpenApiParameter("topic")],
        responses=CallSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.serialized(page))

    @extend_schema(request=CallUploadSerializer, responses={202: ImportJobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        upload = CallUploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        return import_started(upload.launch(self.project))


class CallView(CallsAPIView):
    """One call with its insights. A lead can delete it."""

    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(self.serialized([self.call()])[0])

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        access.require(self.user, self.project, access.LEADS)
        calls.delete_call(self.call())
        return Response(status=status.HTTP_204_NO_CONTENT)


class RatingView(CallsAPIView):
    """Mark one of the call's concepts or intents as useful or noisy."""

    roles = access.EVERYONE
    serializer_class = RatingSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        call, rating = self.call(), self.valid_body()
        findings.rate(call, self.user, **rating)
        return Response(rating)


class InsightsView(ProjectAPIView):
    """The overview, with the newest job's state. POST analyses; options left out stay as before."""

    serializer_class = AnalysisSerializer

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        newest = analyses.newest_jobs(self.project)
        summary = jobs.summarise(newest)
        job = summary._asdict() | {"job": summary.job and summary.job.pk} if newest else None
        return Response(findings.overview(self.project) | {"job": job})

    @extend_schema(responses={202: OpenApiTypes.OBJECT})
    def post(self, request: Request, slug: str) -> Response:
        asked = AnalysisSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        options = analyses.last_options(self.project) | asked.validated_data
        job = analyses.launch(self.project, **options)
        return Response({"job": job.pk}, status.HTTP_202_ACCEPTED)


class InsightsCsvView(CallsAPIView):
    """Every concept, intent and category, one on each row."""

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        return csv_response(self.project)


urlpatterns = [
    path("calls/", CallListView.as_view(), name="calls"),
    path("calls/<int:pk>/", CallView.as_view(), name="call"),
    path("calls/<int:pk>/ratings/", RatingView.as_view(), name="call-ratings"),
    path("insights/", InsightsView.as_view(), name="insights"),
    path("insights/csv/", InsightsCsvView.as_view(), name="insights-csv"),
]
