"""Judging an item: verdicts, skips and flags."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SignedInAPIView, or_404, shared
from annotator.api.review.items import (
    ReviewItemSerializer,
    Serializer,
    SpanSerializer,
    id_field,
    show_item,
)
from annotator.api.review.waiting import OneAtATime
from annotator.models import ReviewItem, Role, Verdict
from annotator.services import access, leases, skips, verdicts

MAX_SPANS = 10_000
MAX_COMMENT_CHARACTERS = 2000


class ItemAPIView(SignedInAPIView):
    """An endpoint under `review-items/<id>/`, open to those who may work in the item's queue."""

    item: ReviewItem

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.item = or_404(leases.find_item(kwargs["pk"]))
        access.require(self.user, self.item.queue.project, leases.roles_for(self.item.queue))


class OwnVerdictAPIView(SignedInAPIView):
    """An endpoint under `verdicts/<key>/`, open to the verdict's annotator."""

    verdict: Verdict
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        own = Verdict.objects.filter(annotator=self.user).select_related("item__queue__project")
        self.verdict = get_object_or_404(own, key=kwargs["key"])
        queue = self.verdict.item.queue
        self.role = access.require(self.user, queue.project, leases.roles_for(queue))


class JudgedItemView(ItemAPIView):
    """An item that the caller has judged, with its labels as they now are."""

    serializer_class = ReviewItemSerializer

    def get(self, request: Request, pk: int) -> Response:
        get_object_or_404(self.item.verdicts, annotator=self.user, undone_at=None)
        return Response(show_item(self.item, leases.revision_to_judge(self.item)))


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


class VerdictView(OneAtATime, ItemAPIView):
    """Store or change a verdict. 409, with the item as it now is, if its labels have changed."""

    serializer_class = VerdictSerializer

    def post(self, request: Request, pk: int) -> Response:
        try:
            verdict = verdicts.record(self.item, self.user, **self.valid_body())
        except verdicts.ConflictError as conflict:
            current = show_item(self.item, leases.revision_to_judge(self.item))
            return Response({"detail": str(conflict), "item": current}, status.HTTP_409_CONFLICT)
        return Response(shared(VerdictSerializer).to_representation(verdict))


class UndoVerdictView(OwnVerdictAPIView):
    """Undo a verdict. 409 if its labels have changed since."""

    serializer_class = VerdictSerializer

    def delete(self, request: Request, key: UUID) -> Response:
        try:
            verdicts.undo(self.verdict)
        except verdicts.ConflictError as conflict:
            return Response({"detail": str(conflict)}, status.HTTP_409_CONFLICT)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SkipSerializer(Serializer):
    comment = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=MAX_COMMENT_CHARACTERS,
        help_text="Flags the utterance for the lead.",
    )


class UnskipSerializer(Serializer):
    flag = serializers.BooleanField(default=False, help_text="Also take back the skip's flag.")


class SkipView(ItemAPIView):
    """Leave an item to others, or take that back."""

    serializer_class = SkipSerializer

    def post(self, request: Request, pk: int) -> Response:
        skips.skip(self.item, self.user, **self.valid_body())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[UnskipSerializer])
    def delete(self, request: Request, pk: int) -> Response:
        skips.unskip(self.item, self.user, **self.valid_query(UnskipSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)
