"""The share of verdicts that correct something, as review goes on."""

from collections.abc import Sequence

_MAX_POINTS = 30
# Fewer verdicts than this give a share that is mostly noise.
_MIN_WINDOW = 20


def window_size(verdicts: int) -> int:
    """How many verdicts each point of the curve looks back over."""
    return min(verdicts, max(_MIN_WINDOW, 10 * round(verdicts / 150)))


def hit_rate_curve(hits: Sequence[bool]) -> list[tuple[int, float]]:
    """Pairs of verdicts so far and the hit rate over the window that ends there.

    The last point is always the newest verdict, and every window is full.
    """
    if not hits:
        return []
    window = window_size(len(hits))
    stride = max(window // 2, -(-len(hits) // _MAX_POINTS))
    ends = reversed(range(len(hits), window - 1, -stride))
    return [(end, sum(hits[end - window : end]) / window) for end in ends]
