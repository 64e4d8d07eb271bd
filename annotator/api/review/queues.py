"""Getting work: the next item, and the queues that have some."""

from typing import Any

from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView, or_404
from annotator.api.review.items import Serializer, id_field, show_item
from annotator.api.review.waiting import OneAtATime
from annotator.models import Job, Queue
from annotator.services import access, leases, rounds, skips

# Items in hand miss every reorder and are kept from others, so nobody may hold many.
MAX_HELD = 20


class QueueChoiceSerializer(Serializer):
    queue = id_field(required=False, help_text="By default, the newest scan's queue.")


class NextRequestSerializer(QueueChoiceSerializer):
    after = serializers.ListField(
        child=id_field(),
        default=list,
        max_length=MAX_HELD,
        help_text="To look ahead: the ids of the items that the caller already holds.",
    )


class ReviewAPIView(ProjectAPIView):
    roles = access.EVERYONE

    def chosen_queue(self, body: dict[str, Any]) -> Queue | None:
        if "queue" not in body:
            return leases.newest_ranked_queue(self.project)
        queue = or_404(leases.find_queue(self.project, body["queue"]))
        access.require(self.user, self.project, leases.roles_for(queue))
        return queue


class NextItemView(OneAtATime, ReviewAPIView):
    """Lease the next review item. 204 when none is left; 503 while the queue is being refilled."""

    serializer_class = NextRequestSerializer

    def post(self, request: Request, slug: str) -> Response:
        body = self.valid_body()
        queue = self.chosen_queue(body)
        try:
            item = leases.next_item(queue, self.user, body["after"]) if queue else None
        except leases.RefillPendingError:
            return Response(
                {"detail": "The queue is being refilled. Ask again."},
                status.HTTP_503_SERVICE_UNAVAILABLE,
                headers={"Retry-After": "1"},
            )
        if item is None or item.served is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(show_item(item, item.served))


class UnskipAllView(ReviewAPIView):
    """Offer the caller again all that they have skipped in a queue."""

    serializer_class = QueueChoiceSerializer

    def post(self, request: Request, slug: str) -> Response:
        if queue := self.chosen_queue(self.valid_body()):
            skips.unskip_all(queue, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class QueueSerializer(Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    name = serializers.CharField()
    waiting = serializers.IntegerField(help_text="Items that the caller could be given.")
    skipped = serializers.IntegerField(help_text="Open items that the caller has skipped.")


class RoundSerializer(Serializer):
    number = serializers.IntegerField()
    size = serializers.IntegerField()
    done = serializers.IntegerField()


class WorkSerializer(Serializer):
    queues = QueueSerializer(many=True)
    round = RoundSerializer()
    is_scanning = serializers.BooleanField()


class WorkView(ReviewAPIView):
    """The queues that are open to the caller, and how far the round of review has come."""

    serializer_class = WorkSerializer

    def get(self, request: Request, slug: str) -> Response:
        queues = [
            {
                "id": queue.pk,
                "kind": queue.kind,
                "name": queue.get_kind_display(),
                "waiting": leases.count_waiting(queue, self.user),
                "skipped": leases.count_skipped(queue, self.user),
            }
            for queue in leases.open_queues(self.project, self.role)
        ]
        scanning = self.project.jobs.filter(scan__isnull=False, state__in=Job.UNFINISHED)
        work = {
            "queues": queues,
            "round": rounds.current(self.project),
            "is_scanning": scanning.exists(),
        }
        return Response(WorkSerializer(work).data)
