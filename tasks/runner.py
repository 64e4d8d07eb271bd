"""The one job runner: claim a job, run it in a child process, and keep its lease."""

import logging
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Q

from annotator.models import Job
from annotator.services import attempts
from annotator.services.workers import PYTHON_MODULE
from tasks import failures

T = TypeVar("T")
logger = logging.getLogger(__name__)
_HEARTBEAT_SECONDS = 2
_LOOK_EVERY_SECONDS = 0.05


def run_ready_jobs(worker: str, among: Q, stopping: threading.Event) -> None:
    while not stopping.is_set() and (job := attempts.claim(worker, among)):
        status = _supervise(job, stopping)
        # Before any write, which may need the space.
        cause = failures.of_exit(status)
        _tidy_up(job)
        # These change nothing if the attempt has ended the job itself.
        if stopping.is_set():
            attempts.release(job)
        else:
            attempts.crashed(job, cause)


def despite_outage(action: Callable[[], T]) -> T | None:
    """None if the database is away. The next call connects again."""
    try:
        return action()
    except (DatabaseError, InterfaceError) as error:
        logger.warning("The database could not be used (%s).", type(error).__name__)
        connection.close()
        return None


def _supervise(job: Job, stopping: threading.Event) -> int:
    command = [*PYTHON_MODULE, "tasks.attempt", str(job.pk), str(job.attempt)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as child:
        next_beat = time.monotonic()
        while child.poll() is None and not stopping.wait(_LOOK_EVERY_SECONDS):
            if time.monotonic() >= next_beat:
                next_beat = time.monotonic() + _HEARTBEAT_SECONDS
                if despite_outage(lambda: attempts.beat(job)) is False:
                    break
        child.kill()
    return child.returncode


def _tidy_up(job: Job) -> None:
    """A finished job keeps only its result, and an unfinished one only its checkpoint."""
    if Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.DONE).exists():
        for path in set(job.folder.parent.glob("*")) - {job.folder}:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
    else:
        shutil.rmtree(job.folder, ignore_errors=True)
