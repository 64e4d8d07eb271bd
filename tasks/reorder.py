"""Reordering queues as verdicts arrive. It runs in the worker itself, and needs no torch."""

import logging
import time
from typing import TYPE_CHECKING

from annotator.models import Scan
from annotator.services import ranking
from mlcore.errors import InputError

if TYPE_CHECKING:
    from annotator.services.scan_order import ScanOrder

logger = logging.getLogger(__name__)
_KEPT_OPEN = 4
_LONGEST_REST_SECONDS = 0.5
# By split, the one used longest ago first.
_orders: dict[int, "ScanOrder"] = {}


def reorder() -> None:
    for queue in ranking.stale_queues().select_related("project", "split", "scan__project"):
        assert queue.scan
        started = time.monotonic()
        try:
            ranking.reorder(queue, _order(queue.scan))
        except (OSError, InputError) as error:
            # The other projects' queues must not wait for this one.
            logger.error("Queue %s cannot be reordered: %s", queue.pk, error)
            ranking.leave_as_it_is(queue)
        # Under a stream of verdicts, reordering would otherwise take a whole core from review.
        time.sleep(min(time.monotonic() - started, _LONGEST_REST_SECONDS))


def _order(scan: Scan) -> "ScanOrder":
    order = _orders.pop(scan.split_id, None)
    if not (order and order.suits(scan)):
        order = ranking.order_of(scan)
    if len(_orders) >= _KEPT_OPEN:
        del _orders[next(iter(_orders))]
    _orders[scan.split_id] = order
    return order
