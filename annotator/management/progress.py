"""Progress on stderr: one changing line in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.templatetags import duration
from mlcore.progress import Progress

_QUIET_SECONDS = 1
_LOG_EVERY_SECONDS = 10


@contextmanager
def shown_progress() -> Iterator[Progress]:
    in_terminal = sys.stderr.isatty()
    started = time.monotonic()
    next_report = started + _QUIET_SECONDS

    def report(share: float, step: str) -> None:
        nonlocal next_report
        now = time.monotonic()
        if now < next_report:
            return
        next_report = now + (0.2 if in_terminal else _LOG_EVERY_SECONDS)
        line = f"{share:4.0%} {step}"
        if share > 0.02:
            line += f", about {duration((now - started) * (1 - share) / share)} left"
        sys.stderr.write(f"\r\x1b[K{line}" if in_terminal else f"{line}\n")
        sys.stderr.flush()

    try:
        yield report
    finally:
        if in_terminal:
            sys.stderr.write("\r\x1b[K")
