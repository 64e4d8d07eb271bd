from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.review.items import SpanSerializer
from annotator.api.work.jobs import JobSerializer
from annotator.report import download_report
from annotator.services import evaluations, hold_out
from annotator.services.reports import Comparison, Scoreboard
from mlcore.errors import InputError


class PairSerializer(serializers.Serializer[Any]):
    first = serializers.IntegerField()
    second = serializers.IntegerField()
    pooled = serializers.BooleanField(default=True, help_text="Over all seeds that both share.")


class FlipQuerySerializer(PairSerializer):
    became = serializers.ChoiceField(["right", "wrong"])


class FlipSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="utterance.pk")
    text = serializers.CharField(source="utterance.text")
    spans = SpanSerializer(source="utterance.spans", many=True)
    wrong_answer = SpanSerializer(many=True)


class ReportView(ProjectAPIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **_: Any) -> Response:
        """Scores before and after review. `is_outdated` says that new ones are on their way."""
        evaluations.refresh(self.project)
        board = Scoreboard(self.project)
        more = {"is_outdated": board.is_outdated, "f1_by_reviewed": board.f1_by_reviewed()}
        return Response(board.as_dict() | more)


class ReportFileView(ProjectAPIView):
    @extend_schema(responses={(200, "text/*"): OpenApiTypes.STR})
    def get(self, request: Request, kind: str, **_: Any) -> HttpResponse:
        """The dashboard's report, as a file."""
        return download_report(self.project, kind)


class ComparisonAPIView(ProjectAPIView):
    def comparison(self, asked: dict[str, Any]) -> Comparison:
        board = Scoreboard(self.project)
        first, second = board.of_model(asked["first"]), board.of_model(asked["second"])
        if first is None or second is None:
            raise InputError("Both models must have been scored on this project's test split.")
        return board.compare(first, second, pooled=asked["pooled"])


class CompareView(ComparisonAPIView):
    @extend_schema(parameters=[PairSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **_: Any) -> Response:
        """Two models per type and overall (type null), with intervals and confusion matrices."""
        comparison = self.comparison(self.valid_query(PairSerializer))
        rows = [
            vars(row)
            | {"first": row.first._asdict(), "second": row.second._asdict()}
            | {"difference": row.difference, "reading": row.reading}
            for row in comparison.rows
        ]
        confusions = [
            {"model": model.pk, "types": names, "counts": [counts for _, counts in matrix]}
            for model, names, matrix in comparison.confusions()
        ]
        return Response({"seeds": len(comparison.first), "rows": rows, "confusions": confusions})


class FlipsView(ComparisonAPIView):
    @extend_schema(parameters=[FlipQuerySerializer], responses=FlipSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The test utterances that only the second model gets right, or only the first."""
        asked = self.valid_query(FlipQuerySerializer)
        comparison = self.comparison(asked)
        places = self.paginate_queryset(comparison.flipped(became_right=asked["became"] == "right"))
        flips = comparison.flips(places or [])
        return self.get_paginated_response(FlipSerializer(flips, many=True).data)


class HoldOutView(ProjectAPIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Move a random fifth of the calls from the training split to the test split."""
        job = hold_out.launch(self.project, self.user)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
