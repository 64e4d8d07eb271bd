"""A worker process: Celery's consumer, and a sweep for work whose wake-up call was lost."""

import os
import signal
import threading
from contextlib import suppress

import django
from django.conf import settings
from sqlalchemy.exc import SQLAlchemyError

from tasks.lifeline import when_parent_is_gone

django.setup()

from annotator.services import attempts, workers  # noqa: E402
from tasks.app import app, job_slots, slots, stopping  # noqa: E402
from tasks.runner import despite_outage  # noqa: E402

# A request comes before a reorder, and both come before a job.
_NICENESS = 8
_SWEEP_SECONDS = 2
_POLL_SECONDS = 0.05
_PURGE_SECONDS = 60
_IS_EMBEDDED = settings.BROKER_URL.startswith("sqla")


def consume() -> None:
    if _IS_EMBEDDED:
        # The embedded broker can only be polled, and takes this setting nowhere else.
        app.connection_for_read().get_transport_cls().polling_interval = _POLL_SECONDS
        threading.Thread(target=forget_messages, daemon=True).start()
    app.WorkController(
        hostname=workers.own_name(),
        pool_cls="solo",
        prefetch_multiplier=0,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def forget_messages() -> None:
    """The embedded broker keeps delivered messages, and each poll reads them all."""
    while not stopping.wait(_PURGE_SECONDS):
        with suppress(SQLAlchemyError), app.connection_for_write() as broker:
            app.control.purge(broker)


def sweep() -> None:
    # After an outage or a sleep every heartbeat is late, so silence counts only once we are back.
    attempts.reclaim_abandoned(watching_since=workers.note_alive())
    # Not through the broker, so that work goes on while that is down.
    for slot in slots:
        slot.wake_if_needed()


def main() -> None:
    os.nice(_NICENESS)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    when_parent_is_gone(stopping.set)
    for slot in slots:
        slot.start()
    consumer = threading.Thread(target=consume, daemon=True)
    consumer.start()
    while consumer.is_alive() and not stopping.is_set():
        despite_outage(sweep)
        stopping.wait(_SWEEP_SECONDS)
    stopping.set()
    for slot in job_slots:
        slot.busy.acquire()
    despite_outage(workers.note_gone)
    # The running jobs have been handed back, and Celery's own shutdown would take seconds.
    os._exit(0)


if __name__ == "__main__":
    main()
