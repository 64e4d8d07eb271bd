from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.models import Job
from annotator.services import jobs


class JobSerializer(serializers.ModelSerializer[Job]):
    seconds_left = serializers.FloatField(read_only=True, allow_null=True)

    class Meta:
        model = Job
        fields = [
            "id", "kind", "title", "scan", "model", "state", "attempt", "progress", "step",
            "seconds_left", "error", "created_at", "finished_at",
        ]  # fmt: skip


class JobAPIView(ProjectAPIView):
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.jobs.order_by("-pk")


class JobsView(JobAPIView, ListAPIView[Job]):
    """The project's jobs, newest first."""


class JobView(JobAPIView, RetrieveAPIView[Job]):
    """One job, with its progress or the cause of its failure."""


class CancelView(JobAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, **_: Any) -> Response:
        """Cancel the job, with the others of its scan or model."""
        jobs.cancel(self.get_object())
        return Response(JobSerializer(self.get_object()).data)


class RetryView(JobAPIView):
    @extend_schema(request=None)
    def post(self, request: Request, **_: Any) -> Response:
        """Queue the failed and cancelled jobs of its scan or model again."""
        jobs.retry(self.get_object())
        return Response(JobSerializer(self.get_object()).data)
