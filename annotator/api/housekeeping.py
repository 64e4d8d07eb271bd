"""Removing data: old scans' files, one call, or the whole project."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.work.jobs import JobSerializer
from annotator.services import access
from annotator.services.keeping import deletion, erasure, pruning


class ErasureSerializer(serializers.Serializer[Any]):
    call = serializers.CharField(help_text="The call's name, as its file gave it.")


class DeletionSerializer(serializers.Serializer[Any]):
    confirm = serializers.CharField(help_text="The project's slug.")


class PruneView(ProjectAPIView):
    roles = access.LEADS

    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, **_: Any) -> Response:
        """Remove the files of old scans and training stages."""
        return Response({"bytes_freed": pruning.prune(self.project)})


class EraseView(ProjectAPIView):
    roles = access.LEADS
    serializer_class = ErasureSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Erase one call with its history and the scans' scores. This cannot be undone."""
        job = erasure.launch(self.project, self.valid_body()["call"], self.user)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class DeleteView(ProjectAPIView):
    roles = access.LEADS
    serializer_class = DeletionSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Delete the project with all its files. This cannot be undone."""
        deletion.hide(self.project, self.valid_body()["confirm"])
        return Response(status=status.HTTP_204_NO_CONTENT)
