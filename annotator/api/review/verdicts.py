"""Judging an item: verdicts, skips and flags."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SignedInAPIView
from annotator.api.review.items import Serializer, SpanSerializer, id_field, show_item
from annotator.models import ReviewItem
from annotator.services import access, leases, verdicts

MAX_SPANS = 10_000


class ItemAPIView(SignedInAPIView):
    """An endpoint under `review-items/<id>/`, open to those who may work in the item's queue."""

    item: ReviewItem

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        items = ReviewItem.objects.select_related("queue__project")
        self.item = get_object_or_404(items, pk=kwargs["pk"])
        access.require(self.user, self.item.queue.project, leases.roles_for(self.item.queue))


class VerdictSerializer(Serializer):
    id = serializers.IntegerField(read_only=True)
    spans = serializers.ListField(child=SpanSerializer(), max_length=MAX_SPANS)
    revision = id_field(
        required=False, write_only=True, help_text="By default, the one that was last served."
    )
    key = serializers.UUIDField(
        required=False, help_text="A request with a key that is already stored changes nothing."
    )
    is_correction = serializers.BooleanField(read_only=True)


class VerdictView(ItemAPIView):
    """Store or change a verdict. 409, with the item as it now is, if its labels have changed."""

    serializer_class = VerdictSerializer

    def post(self, request: Request, pk: int) -> Response:
        asked = self.get_serializer(data=request.data)
        asked.is_valid(raise_exception=True)
        try:
            asked.instance = verdicts.record(self.item, self.user, **asked.validated_data)
        except verdicts.ConflictError as conflict:
            current = show_item(self.item, leases.revision_to_judge(self.item))
            return Response({"detail": str(conflict), "item": current}, status.HTTP_409_CONFLICT)
        return Response(asked.data)
