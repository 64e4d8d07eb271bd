"""Rounds of review."""

from annotator.models import Queue


def note_verdict(queue: Queue) -> None:
    """End the round if this verdict completes it. Call it inside the verdict's transaction."""
