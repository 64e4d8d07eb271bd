from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.services import serving


def _text(**arguments: Any) -> serializers.CharField:
    # Trimming would shift the offsets.
    return serializers.CharField(allow_blank=True, trim_whitespace=False, **arguments)


class TextsSerializer(serializers.Serializer[Any]):
    text = _text(required=False)
    texts = serializers.ListField(child=_text(), required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if len(given) != 1:
            raise serializers.ValidationError("Send either `text` or `texts`.")
        return given


class PredictView(ProjectAPIView):
    serializer_class = TextsSerializer

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, **_: Any) -> Response:
        """Tag `text`, which gives `{model, text, spans}`, or `texts`: `{model, results}`."""
        given = self.valid_body()
        model = serving.required_model(self.project)
        texts = given["texts"] if "texts" in given else [given["text"]]
        results = [prediction.to_dict() for prediction in serving.predict_some(model, texts)]
        answer = {"results": results} if "texts" in given else results[0]
        return Response({"model": model.pk, **answer})
