"""Knowing whether a worker is alive, and running one beside a command."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from types import TracebackType
from typing import Self

import psutil
from django.utils import timezone

from annotator.models import Worker

_HOST = socket.gethostname()
_SILENCE = timedelta(seconds=10)
_STOP_SECONDS = 20
# -P, because a tasks.py in the user's folder would shadow our package.
PYTHON_MODULE = [sys.executable, "-P", "-m"]


def own_name() -> str:
    return f"{_HOST}:{os.getpid()}"


def note_alive() -> datetime:
    """Returns since when this worker has been in touch with the database without a break."""
    worker, now = Worker.objects.get_or_create(name=own_name())[0], timezone.now()
    if now - worker.seen_at > _SILENCE:
        worker.awake_since = now
    worker.seen_at = now
    worker.save()
    return worker.awake_since


def note_gone() -> None:
    Worker.objects.filter(name=own_name()).delete()


def has_died(name: str) -> bool:
    """This can be known only on the worker's own host. Elsewhere, its silence must tell."""
    host, _, pid = name.rpartition(":")
    return host == _HOST and not psutil.pid_exists(int(pid))


def any_alive(*, on_this_host: bool = False) -> bool:
    recent = Worker.objects.filter(seen_at__gt=timezone.now() - _SILENCE)
    if on_this_host:
        recent = recent.filter(name__startswith=f"{_HOST}:")
    return not all(has_died(worker.name) for worker in recent)


class LocalWorker:
    """A worker process that ends with this one, however this one ends."""

    def __init__(self, *, is_wanted: bool = True) -> None:
        self._is_wanted = is_wanted
        self._process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        if self._is_wanted and (self._process is None or self._process.poll() is not None):
            # In a group of its own, so that Ctrl-C reaches only us and we stop it in good order.
            self._process = subprocess.Popen(
                [*PYTHON_MODULE, "tasks.worker"], stdin=subprocess.PIPE, process_group=0
            )

    def supervise(self) -> None:
        """Keep the worker running until Ctrl-C or SIGTERM."""
        with suppress(KeyboardInterrupt):
            while True:
                self.keep_running()
                time.sleep(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._process is not None:
            # Closing its standard input is the signal to stop.
            with suppress(subprocess.TimeoutExpired):
                self._process.communicate(timeout=_STOP_SECONDS)
            self._process.kill()
