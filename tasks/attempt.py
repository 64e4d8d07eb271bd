"""One attempt at a job, in a process of its own: `python -m tasks.attempt JOB ATTEMPT`."""

import logging
import os
import shutil
import sys
import time

import django
from django.db import InterfaceError, OperationalError
from django.utils.module_loading import import_string

from mlcore.errors import InputError
from mlcore.progress import Pace, Progress
from tasks import failures
from tasks.kinds import KINDS
from tasks.lifeline import when_parent_is_gone

django.setup()

from annotator.models import Job  # noqa: E402
from annotator.services import attempts  # noqa: E402
from tasks.runner import despite_outage  # noqa: E402

logger = logging.getLogger("tasks.attempt")
# On top of the worker's, so that review stays quick beside a long job.
_NICENESS = 11
_REPORT_EVERY_SECONDS = 1


def attempt(job: Job) -> None:
    try:
        job.folder.mkdir(parents=True, exist_ok=True)
        store = import_string(KINDS[job.kind])(job, _reporter(job))
        # Notices a database that was restarted meanwhile, so that the result is not lost to it.
        despite_outage(lambda: attempts.beat(job))
        attempts.finish(job, store)
    except (InterfaceError, OperationalError):
        sys.exit("The job lost the database.")  # The worker will try it again.
    except Exception as error:
        if not isinstance(error, InputError):
            logger.exception("Job %s failed.", job.pk)
        cause = failures.of_error(error)
        shutil.rmtree(job.folder, ignore_errors=True)
        attempts.fail(job, cause)


def _reporter(job: Job) -> Progress:
    pace, last_report = Pace(), 0.0

    def report(share: float, step: str) -> None:
        nonlocal last_report
        pace.note(share)
        if (now := time.monotonic()) - last_report >= _REPORT_EVERY_SECONDS:
            last_report = now
            despite_outage(lambda: attempts.report(job, share, step, pace.seconds_left()))

    return report


if __name__ == "__main__":
    when_parent_is_gone(lambda: os._exit(1))
    claimed = Job.objects.select_related("project").get(pk=sys.argv[1])
    claimed.attempt = int(sys.argv[2])
    if claimed.kind not in attempts.BRIEF_KINDS:
        os.nice(_NICENESS)
    attempt(claimed)
