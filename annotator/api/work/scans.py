from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.work.jobs import JobSerializer
from annotator.api.work.options import chosen, serializer_of
from annotator.models import Scan
from annotator.services import scans
from annotator.services.options import QueueOptions, ScanOptions


class ScanSerializer(serializers.ModelSerializer[Scan]):
    snapshot = serializers.IntegerField(source="snapshot.number")
    queued = serializers.IntegerField(source="queue.remaining", allow_null=True)
    jobs = JobSerializer(many=True)

    class Meta:
        model = Scan
        fields = [
            "id", "method", "folds", "settings", "snapshot", "types", "threshold", "queued",
            "jobs", "created_at",
        ]  # fmt: skip


class ScanDetailSerializer(ScanSerializer):
    queue_sizes = serializers.SerializerMethodField()

    class Meta(ScanSerializer.Meta):
        fields = [*ScanSerializer.Meta.fields, "queue_sizes"]

    def get_queue_sizes(self, scan: Scan) -> list[dict[str, Any]]:
        """The size of the queue for each type (null for all) and threshold."""
        return [
            {"type": name, "threshold": threshold, "size": size}
            for name, sizes in scans.queue_sizes(scan).items()
            for threshold, size in zip(scans.THRESHOLDS, sizes, strict=True)
        ]


class ScanAPIView(ProjectAPIView):
    def get_queryset(self) -> QuerySet[Scan]:
        rows = self.project.scans.select_related("snapshot", "queue").prefetch_related("jobs")
        return rows.order_by("-pk")


class ScansView(ScanAPIView, ListAPIView[Scan]):
    """The project's scans, newest first."""

    serializer_class = ScanSerializer

    @extend_schema(request=serializer_of(ScanOptions), responses={202: ScanSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Launch a scan."""
        scan = scans.launch(self.project, **chosen(ScanOptions, request))
        return Response(ScanSerializer(scan).data, status.HTTP_202_ACCEPTED)


class ScanView(ScanAPIView):
    serializer_class = ScanDetailSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """One scan, with the size of its queue at other thresholds and types."""
        return Response(ScanDetailSerializer(self.get_object()).data)

    @extend_schema(request=serializer_of(QueueOptions))
    def put(self, request: Request, **_: Any) -> Response:
        """Change the queue's threshold and types, with no new scan."""
        scans.narrow(self.get_object(), **chosen(QueueOptions, request))
        return self.get(request)
