"""Knowing whether a worker is alive, and running one beside a command."""

import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta
from types import TracebackType
from typing import Self

from django.utils import timezone

from annotator.models import Worker

_SILENCE = timedelta(seconds=10)
_STOP_SECONDS = 20
# -P, because a tasks.py in the user's folder would shadow our package.
PYTHON_MODULE = [sys.executable, "-P", "-m"]


def note_alive(name: str) -> None:
    Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})


def note_gone(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def any_alive() -> bool:
    return Worker.objects.filter(seen_at__gt=timezone.now() - _SILENCE).exists()


class LocalWorker:
    """A worker process that ends with this one, however this one ends."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        if self._process is None or self._process.poll() is not None:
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
