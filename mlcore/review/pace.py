"""How fast a reviewer works."""

from collections.abc import Sequence
from itertools import pairwise

# A longer wait between two verdicts is a break.
BREAK_SECONDS = 300


def verdicts_per_hour(moments: Sequence[float]) -> float | None:
    """The pace between verdicts given at these times, in seconds and in order, without breaks."""
    waits = [later - earlier for earlier, later in pairwise(moments)]
    worked = [wait for wait in waits if wait <= BREAK_SECONDS]
    return 3600 * len(worked) / sum(worked) if any(worked) else None
