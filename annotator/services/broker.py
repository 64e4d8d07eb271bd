"""Waking the workers. A message carries no work, so losing or repeating one does no harm."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction

RUN_JOBS = "tagmend.run_jobs"
REORDER = "tagmend.reorder"

_PAUSE_SECONDS = 0.1

logger = logging.getLogger(__name__)
# Sending happens beside the request, so a slow or absent broker never delays a verdict.
_sender = ThreadPoolExecutor(max_workers=1)
_unsent: set[str] = set()


def wake(task: str) -> None:
    """Start `task` once the current transaction has committed."""

    def submit() -> None:
        if task not in _unsent:
            _unsent.add(task)
            _sender.submit(_send, task)

    transaction.on_commit(submit)


@cache
def celery_app() -> Any:
    from celery import Celery  # Slow to import, and most commands send nothing.

    app = Celery("tagmend", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_default_queue="tagmend",
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
    )
    if settings.BROKER_URL.startswith("redis"):
        # By default, a Redis that has gone silent is waited on for ever.
        app.conf.broker_transport_options = {"socket_timeout": 10, "socket_connect_timeout": 4}
    return app


def _send(task: str) -> None:
    _unsent.discard(task)
    try:
        celery_app().send_task(task)
    except Exception as error:  # noqa: BLE001 - the workers' own sweep finds the work anyway.
        logger.warning("The broker could not be reached (%s).", type(error).__name__)
    # Calls that come meanwhile share the next message.
    time.sleep(_PAUSE_SECONDS)
