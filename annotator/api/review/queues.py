"""Getting work: the next item, and the queues that have some."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.api.review.items import Serializer, id_field, show_item
from annotator.services import access, leases

# Items in hand miss every reorder and are kept from others, so nobody may hold many.
MAX_HELD = 20


class NextRequestSerializer(Serializer):
    queue = id_field(required=False, help_text="By default, the newest scan's queue.")
    after = serializers.ListField(
        child=id_field(),
        default=list,
        max_length=MAX_HELD,
        help_text="To look ahead: the ids of the items that the caller already holds.",
    )


class NextItemView(ProjectAPIView):
    """Lease the next review item. 204 when none is left; 503 while the queue is being refilled."""

    roles = access.EVERYONE
    serializer_class = NextRequestSerializer

    def post(self, request: Request, slug: str) -> Response:
        asked = self.get_serializer(data=request.data)
        asked.is_valid(raise_exception=True)
        if "queue" in asked.validated_data:
            queue = get_object_or_404(self.project.queues, pk=asked.validated_data["queue"])
            access.require(self.user, self.project, leases.roles_for(queue))
        elif (queue := leases.newest_ranked_queue(self.project)) is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        try:
            item = leases.next_item(queue, self.user, asked.validated_data["after"])
        except leases.RefillPendingError:
            return Response(
                {"detail": "The queue is being refilled. If this lasts, start a worker."},
                status.HTTP_503_SERVICE_UNAVAILABLE,
                headers={"Retry-After": "1"},
            )
        if item is None or item.served is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(show_item(item, item.served))
