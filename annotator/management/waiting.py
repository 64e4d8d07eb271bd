"""Waiting for jobs from a command."""

import time

from django.db.models import QuerySet

from annotator.management.progress import shown_progress
from annotator.models import Job
from annotator.services import jobs, workers
from mlcore.errors import InputError

_LOOK_EVERY_SECONDS = 0.1


def wait_for(awaited: QuerySet[Job]) -> None:
    """Show progress until the jobs are done, with a temporary worker if none is alive.

    Ctrl-C cancels them. `awaited` is asked anew each time, so it may grow.
    """
    with workers.LocalWorker() as worker, shown_progress() as progress:
        try:
            while (status := jobs.summarise(awaited.all())).state in Job.UNFINISHED:
                if not workers.any_alive():
                    worker.keep_running()
                progress(status.share, status.step)
                time.sleep(_LOOK_EVERY_SECONDS)
        except KeyboardInterrupt:
            for job in awaited.filter(state__in=Job.UNFINISHED):
                jobs.cancel(job)
            raise
    if status.state != Job.State.DONE:
        raise InputError(status.step)
