"""An annotator's own earlier verdicts."""

from django.db.models import Prefetch, Q, QuerySet
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from annotator.api.review.bulk_fixes import BulkFixSerializer
from annotator.api.review.queues import ReviewAPIView
from annotator.api.review.verdicts import VerdictSerializer
from annotator.models import BulkFix, Verdict


class EarlierVerdictSerializer(VerdictSerializer):
    item = serializers.IntegerField(source="item_id")
    text = serializers.CharField(source="item.utterance.text")
    created_at = serializers.DateTimeField()
    undone_at = serializers.DateTimeField(allow_null=True)
    bulk_fixes = BulkFixSerializer(many=True)


class HistoryView(ReviewAPIView, ListAPIView[Verdict]):
    """The caller's verdicts, newest first. An undone one is listed while its bulk fix stands."""

    serializer_class = EarlierVerdictSerializer

    def get_queryset(self) -> QuerySet[Verdict]:
        fixes = BulkFix.objects.filter(undone_at=None)
        return (
            Verdict.objects.filter(annotator=self.user, item__queue__project=self.project)
            .filter(Q(undone_at=None) | Q(pk__in=fixes.values("verdict")))
            .select_related("item__utterance")
            .prefetch_related(Prefetch("bulk_fixes", fixes))
            .order_by("-pk")
        )
