from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.work.jobs import JobSerializer
from annotator.api.work.options import chosen, serializer_of
from annotator.models import TrainedModel
from annotator.services import access, model_files, pre_labels, serving, training
from annotator.services.options import TrainingOptions


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    snapshot = serializers.IntegerField(source="snapshot.number")
    is_trained = serializers.BooleanField(source="artefact")
    jobs = JobSerializer(many=True)

    class Meta:
        model = TrainedModel
        fields = [
            "id", "labels", "snapshot", "settings", "teacher", "utterances", "reviewed",
            "is_trained", "seconds", "dev_f1", "serving_check", "jobs", "requested_at",
        ]  # fmt: skip


class InUseSerializer(serializers.Serializer[Any]):
    model = serializers.IntegerField(allow_null=True)
    is_promoted = serializers.BooleanField()


class ModelAPIView(ProjectAPIView):
    serializer_class = TrainedModelSerializer

    def get_queryset(self) -> QuerySet[TrainedModel]:
        rows = self.project.trained_models.select_related("snapshot").prefetch_related("jobs")
        return rows.order_by("-requested_at")

    def in_use(self) -> Response:
        model = serving.model_in_use(self.project)
        is_promoted = serving.promotions(self.project).exists()
        return Response({"model": model and model.pk, "is_promoted": is_promoted})


class ModelsView(ModelAPIView, ListAPIView[TrainedModel]):
    """The project's models, newest first."""

    @extend_schema(
        request=serializer_of(TrainingOptions), responses={202: TrainedModelSerializer(many=True)}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Launch training."""
        models = training.launch(self.project, **chosen(TrainingOptions, request))
        return Response(TrainedModelSerializer(models, many=True).data, status.HTTP_202_ACCEPTED)


class ModelView(ModelAPIView, RetrieveAPIView[TrainedModel]):
    """One model."""


class DownloadView(ModelAPIView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """A ZIP of the Hugging Face folder, with the ONNX file."""
        return model_files.download(self.get_object())


class InUseView(ModelAPIView):
    @extend_schema(responses=InUseSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The model that predicts."""
        return self.in_use()


class PromoteView(ModelAPIView):
    roles = access.LEADS

    @extend_schema(request=None, responses=InUseSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Put this model in use."""
        serving.promote(self.get_object(), self.user)
        return self.in_use()


class RollBackView(ModelAPIView):
    roles = access.LEADS

    @extend_schema(request=None, responses=InUseSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Take back the newest promotion."""
        serving.roll_back(self.project)
        return self.in_use()


class PreLabelView(ProjectAPIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Queue the unlabeled split for review, with the suggestions of the model in use."""
        job = pre_labels.launch(self.project)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
