"""One attempt at a job, in a process of its own: `python -m tasks.attempt JOB ATTEMPT`."""

import errno
import logging
import os
import sys
import time
import traceback

import django
from django.db import InterfaceError, OperationalError
from django.utils.module_loading import import_string

from mlcore.errors import InputError
from mlcore.progress import Progress
from tasks.kinds import KINDS
from tasks.lifeline import when_parent_is_gone

django.setup()

from annotator.models import Job  # noqa: E402
from annotator.services import attempts  # noqa: E402

logger = logging.getLogger("tasks.attempt")
# Review stays quick beside a long job.
_NICENESS = 10
_REPORT_EVERY_SECONDS = 1


def attempt(job: Job) -> None:
    try:
        job.folder.mkdir(parents=True, exist_ok=True)
        store = import_string(KINDS[job.kind])(job, _reporter(job))
        attempts.finish(job, store)
    except (InterfaceError, OperationalError):
        sys.exit("The job lost the database.")  # The worker will try it again.
    except Exception as error:  # noqa: BLE001 - whatever it is, the user must see it.
        if not isinstance(error, InputError):
            # Without the message, which may quote a transcript.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logger.error("Job %s raised %s:\n%s", job.pk, type(error).__name__, frames)
        attempts.fail(job, _cause(error))


def _cause(error: Exception) -> str:
    text = str(error)
    if isinstance(error, InputError):
        return text
    # torch and safetensors report these two in exceptions of their own.
    if os.strerror(errno.ENOSPC) in text:
        return "The disk that holds Tagmend's files is full. Free some space, then retry."
    if isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text:
        return "It ran out of memory. Use a smaller batch size or model, or a larger machine."
    return f"{type(error).__name__}: {text}"


def _reporter(job: Job) -> Progress:
    # Time left is judged from the first report on, since loading a model says nothing about it.
    first: tuple[float, float] | None = None
    last_report = 0.0

    def report(share: float, step: str) -> None:
        nonlocal first, last_report
        now = time.monotonic()
        first = first or (now, share)
        if now - last_report >= _REPORT_EVERY_SECONDS:
            last_report = now
            elapsed, done = now - first[0], share - first[1]
            attempts.report(job, share, step, elapsed * (1 - share) / done if done > 0 else None)

    return report


if __name__ == "__main__":
    when_parent_is_gone(lambda: os._exit(1))
    os.nice(_NICENESS)
    claimed = Job.objects.select_related("project").get(pk=sys.argv[1])
    claimed.attempt = int(sys.argv[2])
    attempt(claimed)
