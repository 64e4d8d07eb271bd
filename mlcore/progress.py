"""How long computations say where they are, without printing."""

from collections.abc import Callable

# Called with the share done, from 0 to 1, and a few words on the current step.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """The progress callback for callers that do not care."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that covers `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
