"""Progress on stderr: one changing line in a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.templatetags import duration
from mlcore.progress import Pace, Progress

_QUIET_SECONDS = 1
_TERMINAL_EVERY_SECONDS = 0.2
_LOG_EVERY_SECONDS = 10
_CLEAR_LINE = "\r\x1b[K"


class _Status:
    def __init__(self, step: str) -> None:
        self._share, self._step = 0.0, step
        self._pace, self._started = Pace(), time.monotonic()

    def __call__(self, share: float, step: str) -> None:
        self._share, self._step = share, step
        self._pace.note(share)

    def __str__(self) -> str:
        share = f"{self._share:4.0%} " if self._share else ""
        if (left := self._pace.seconds_left()) is not None:
            return f"{share}{self._step}, about {duration(left)} left"
        return f"{share}{self._step}, {duration(time.monotonic() - self._started)} so far"


@contextmanager
def shown_progress(first_step: str = "Starting") -> Iterator[Progress]:
    """A thread writes it, so that it also shows while one call blocks."""
    status, has_ended, in_terminal = _Status(first_step), threading.Event(), sys.stderr.isatty()

    def show() -> None:
        pause: float = _QUIET_SECONDS
        while not has_ended.wait(pause):
            sys.stderr.write(f"{_CLEAR_LINE}{status}" if in_terminal else f"{status}\n")
            sys.stderr.flush()
            pause = _TERMINAL_EVERY_SECONDS if in_terminal else _LOG_EVERY_SECONDS

    writer = threading.Thread(target=show, daemon=True)
    writer.start()
    try:
        yield status
    finally:
        has_ended.set()
        writer.join()
        if in_terminal:
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()
