"""The measurements, their targets, and the table that they are printed in."""

from collections import Counter
from dataclasses import dataclass, field

PAPER_SIZE = 55_522
# What takes longer must show progress by then.
PATIENCE_SECONDS = 2
# One statement run this often for one answer is run for each row.
_MANY_TIMES = 20
# What a write does depends on its row: one without spans needs no mentions stored, for instance.
_LEEWAY = 2
_COLUMNS = ["Utterances", "Interface", "Case", "ms", "First, ms", "CPU, ms", "Peak MB", "Queries"]


@dataclass
class Row:
    interface: str
    case: str
    seconds: float
    # Of a case that was repeated, whose other figures are medians.
    first_seconds: float | None = None
    cpu_seconds: float | None = None
    peak_bytes: float | None = None
    queries: int | None = None
    # How often its most frequent statement ran. None where the work goes in batches.
    repeats: int | None = None
    target: float | None = None
    misses: list[str] = field(default_factory=list)
    note: str = ""


def request_target(size):
    return 0.2 if size <= PAPER_SIZE else 0.5


class Table:
    """Give it the sizes in rising order."""

    def __init__(self):
        self.missed = []
        # By case, and by how often that case has come up at its size.
        self._fewest_queries, self._seen = {}, Counter()
        _print(*_COLUMNS, "")
        _print(*["---"] * (len(_COLUMNS) + 1))

    def add(self, size, row):
        if row.target and row.seconds > row.target:
            row.misses.append(f"over {1000 * row.target:,.0f} ms")
        if row.repeats is not None:
            self._seen[size, row.case, row.interface] += 1
            key = row.case, row.interface, self._seen[size, row.case, row.interface]
            fewest = self._fewest_queries.setdefault(key, row.queries)
            if row.queries > fewest + _LEEWAY:
                row.misses.append(f"queries grew from {fewest}")
            if row.repeats >= _MANY_TIMES:
                row.misses.append(f"one query ran {row.repeats} times")
        scaled = [
            *((time, 1000) for time in (row.seconds, row.first_seconds, row.cpu_seconds)),
            (row.peak_bytes, 1e-6),
            (row.queries, 1),
        ]
        figures = ["" if value is None else f"{value * scale:,.0f}" for value, scale in scaled]
        remarks = "; ".join(filter(None, [*(f"MISS: {miss}" for miss in row.misses), row.note]))
        cells = [f"{size:,}", row.interface, f"`{row.case}`", *figures, remarks]
        _print(*cells)
        if row.misses:
            self.missed.append(cells)

    def print_misses(self):
        print(f"\nRows that miss a target: {len(self.missed)}")
        for cells in self.missed:
            _print(*cells)


def _print(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)
