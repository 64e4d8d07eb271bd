from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.services import evaluations, hold_out
from annotator.services.reports import Scoreboard
from mlcore.errors import InputError


class PairSerializer(serializers.Serializer[Any]):
    first = serializers.IntegerField()
    second = serializers.IntegerField()
    pooled = serializers.BooleanField(default=True, help_text="Over all seeds that both share.")


class ReportView(ProjectAPIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **_: Any) -> Response:
        """Scores before and after review. `is_outdated` says that new ones are on their way."""
        evaluations.refresh(self.project)
        board = Scoreboard(self.project)
        return Response({**board.as_dict(), "is_outdated": board.is_outdated})


class CompareView(ProjectAPIView):
    @extend_schema(parameters=[PairSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **_: Any) -> Response:
        """Two models per type and overall (type null), with an interval on each difference."""
        pair = PairSerializer(data=request.query_params.dict())
        pair.is_valid(raise_exception=True)
        board = Scoreboard(self.project)
        first, second = (board.of_model(pair.validated_data[side]) for side in ("first", "second"))
        if first is None or second is None:
            raise InputError("Both models must have been scored on this project's test split.")
        comparison = board.compare(first, second, pooled=pair.validated_data["pooled"])
        rows = [
            vars(row)
            | {"first": row.first._asdict(), "second": row.second._asdict()}
            | {"difference": row.difference, "reading": row.reading}
            for row in comparison.rows
        ]
        return Response({"seeds": len(comparison.first), "rows": rows})


class HoldOutView(ProjectAPIView):
    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, **_: Any) -> Response:
        """Move a random fifth of the calls from the training split to the test split."""
        return Response({"moved": hold_out.hold_out(self.project, self.user)})
