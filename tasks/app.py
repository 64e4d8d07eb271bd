"""The Celery app. It has two tasks, and each has one slot per worker."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from annotator.services import broker, workers
from tasks.reorder import reorder
from tasks.runner import despite_outage, run_ready_jobs

logger = logging.getLogger(__name__)
app = broker.celery_app()
stopping = threading.Event()


class Slot:
    """Runs `work` in one thread at a time. A call meanwhile returns at once and makes it repeat."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._wanted = threading.Event()
        self.busy = threading.Lock()

    def __call__(self) -> None:
        self._wanted.set()
        while self._wanted.is_set() and self.busy.acquire(blocking=False):
            try:
                self._wanted.clear()
                despite_outage(self._work)
            except Exception:
                logger.exception("A worker's slot failed. The next sweep tries again.")
            finally:
                self.busy.release()


job_slot = Slot(partial(run_ready_jobs, workers.own_name(), stopping))
reorder_slot = Slot(reorder)


@app.task(name=broker.RUN_JOBS)  # type: ignore[untyped-decorator]
def run_jobs() -> None:
    job_slot()


@app.task(name=broker.REORDER)  # type: ignore[untyped-decorator]
def reorder_queues() -> None:
    reorder_slot()
