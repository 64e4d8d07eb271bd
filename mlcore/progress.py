"""How long computations say where they are, without printing."""

import time
from collections.abc import Callable

# Called with the share done, from 0 to 1, and a few words on the current step.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """The progress callback for callers that do not care."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that covers `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)


class Pace:
    """Judges the time left from the first share done: loading a model says nothing about it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._first = self._last = (0.0, clock())

    def note(self, share: float) -> None:
        """A share that falls back starts a new stage, with a pace of its own."""
        now = (share, self._clock())
        if not self._first[0] or share < self._last[0]:
            self._first = now
        self._last = now

    def seconds_left(self) -> float | None:
        (start, started_at), (share, now) = self._first, self._last
        return (now - started_at) * (1 - share) / (share - start) if share > start else None
