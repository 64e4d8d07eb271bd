"""Laying windows out as the rows of a batch, with as little padding as possible."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.ner.windows import Windows
from mlcore.progress import Progress, silent

_MIN_PACKED_WIDTH = 64


@dataclass(frozen=True)
class Batch:
    ids: NDArray[np.int64]
    # Which window of its row each place belongs to, counted from 1. Padding is 0.
    segments: NDArray[np.int64]
    # Each place's position within its window.
    positions: NDArray[np.int64]
    # The words that this batch answers for, and where each starts in the flattened rows.
    words: NDArray[np.int64]
    heads: NDArray[np.int64]


def lay_out(windows: Windows, rows: Sequence[Sequence[int]], width: int) -> Batch:
    """Each row names the windows that stand in it, one after the other."""
    ids, segments, positions = np.zeros((3, len(rows), width), dtype=np.int64)
    words: list[int] = []
    heads: list[int] = []
    for row, members in enumerate(rows):
        start = 0
        for segment, window in enumerate(members, 1):
            subwords = windows.ids[windows.id_starts[window] : windows.id_starts[window + 1]]
            place = np.s_[row, start : start + len(subwords)]
            ids[place] = subwords
            segments[place] = segment
            positions[place] = np.arange(len(subwords))
            first, last = windows.word_starts[window : window + 2].tolist()
            words += range(first, last)
            heads += [row * width + start + head for head in windows.heads[first:last].tolist()]
            start += len(subwords)
    return Batch(ids, segments, positions, np.array(words), np.array(heads))


def padded(windows: Windows, chosen: NDArray[np.int64]) -> Batch:
    """One window per row, which every model accepts."""
    width = (windows.id_starts[chosen + 1] - windows.id_starts[chosen]).max()
    return lay_out(windows, chosen[:, None].tolist(), int(width))


def packed(windows: Windows, chosen: NDArray[np.int64]) -> Batch:
    """Several windows per row, so that a random batch needs almost no padding."""
    lengths = windows.id_starts[chosen + 1] - windows.id_starts[chosen]
    # Few distinct widths, because the matrix kernels are compiled per shape.
    width = max(_MIN_PACKED_WIDTH, -(-int(lengths.max()) // 8) * 8)
    rows: list[list[int]] = []
    free: list[int] = []
    for length, window in sorted(zip(lengths.tolist(), chosen.tolist(), strict=True), reverse=True):
        row = next((row for row, room in enumerate(free) if room >= length), len(rows))
        if row == len(rows):
            rows.append([])
            free.append(width)
        rows[row].append(window)
        free[row] -= length
    return lay_out(windows, rows, width)


def sorted_batches(windows: Windows, batch_tokens: int) -> Iterator[Batch]:
    """Every window once, longest first, in padded batches of about `batch_tokens` subwords."""
    lengths = windows.lengths.tolist()
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        width = lengths[order[start]]
        count = max(1, batch_tokens // width)
        yield lay_out(windows, [[window] for window in order[start : start + count]], width)
        start += count


def map_words(
    windows: Windows,
    forward: Callable[[Batch], NDArray[Any]],
    out: NDArray[Any],
    *,
    batch_tokens: int,
    progress: Progress = silent,
) -> None:
    """Fill `out` with a row per word. `forward` gives the rows for a batch's `heads`."""
    done = 0
    for batch in sorted_batches(windows, batch_tokens):
        out[batch.words] = forward(batch)
        done += int(np.count_nonzero(batch.segments))
        progress(done / len(windows.ids), "Reading the utterances")
