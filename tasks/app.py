"""The Celery app, and the slots that its two tasks and the sweep wake."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.db.models import Q

from annotator.services import attempts, broker, ranking, workers
from annotator.services.keeping import deletion
from tasks.reorder import reorder
from tasks.runner import despite_outage, run_ready_jobs

logger = logging.getLogger(__name__)
app = broker.celery_app()
stopping = threading.Event()


class Slot:
    """Runs `work` in a thread of its own. A call meanwhile makes it repeat."""

    def __init__(self, work: Callable[[], None], has_work: Callable[[], bool]) -> None:
        self._work, self._has_work = work, has_work
        self._wanted = threading.Event()
        self.busy = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._serve, daemon=True).start()

    def wake(self) -> None:
        self._wanted.set()

    def wake_if_needed(self) -> None:
        if not self.busy.locked() and self._has_work():
            self.wake()

    def _serve(self) -> None:
        while self._wanted.wait():
            with self.busy:
                self._wanted.clear()
                try:
                    despite_outage(self._work)
                except Exception:
                    logger.exception("A worker's slot failed. The next sweep tries again.")


def _job_slot(among: Q) -> Slot:
    work = partial(run_ready_jobs, workers.own_name(), among, stopping)
    return Slot(work, lambda: attempts.ready(among).exists())


_BRIEF = Q(kind__in=attempts.BRIEF_KINDS)
job_slots = [_job_slot(_BRIEF), _job_slot(~_BRIEF)]
reorder_slot = Slot(reorder, lambda: ranking.stale_queues().exists())
slots = [*job_slots, reorder_slot, Slot(deletion.purge, lambda: deletion.hidden().exists())]


@app.task(name=broker.RUN_JOBS)  # type: ignore[untyped-decorator]
def run_jobs() -> None:
    for slot in job_slots:
        slot.wake()


@app.task(name=broker.REORDER)  # type: ignore[untyped-decorator]
def reorder_queues() -> None:
    reorder_slot.wake()
