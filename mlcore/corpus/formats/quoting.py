"""A table's rows. Scripts write tokens bare, quotes and all, where spreadsheets quote them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from mlcore.corpus.cells import escape_cell, unescape_cell, write_rows
from mlcore.corpus.decoding import FileError
from mlcore.corpus.formats.columns import Row
from mlcore.corpus.formats.reading import Layout, Reading

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Quotes that no writer adds, unless it adds them everywhere.
_NEEDLESS = re.compile(r'"[^\s",;|]*"')


def learn_quoting(layout: Layout, lines: Sequence[str], width: int) -> None:
    """`lines` start with the header, if there is one."""
    rows = [line.split(layout.separator) for line in lines if line.strip(layout.separator + " ")]
    quoted = [any(map(_NEEDLESS.fullmatch, row)) for row in rows]
    layout.quote_all = (layout.header and quoted[0]) or sum(quoted) > max(1, len(rows) / 2)
    layout.bare_quotes = any(_has_bare_quote(row, width, layout) for row in rows)


def read_rows(
    reading: Reading, lines: Iterable[str], first_line: int, width: int
) -> Iterator[tuple[int, Row]]:
    """Each row with its line, filled up to the width, and with no empty cells beyond it."""
    layout, separator = reading.layout, reading.layout.separator
    numbered = islice(enumerate(lines, 1), first_line - 1, None)
    for number, line in numbered:
        cells = line.split(separator)
        if line.startswith("```") and len(cells) == 1:
            continue
        if '"' in line and not _has_bare_quote(cells, width, layout):
            # A quoted cell can go on over the next lines.
            rest = (f"{text}\n" for text in chain([line], (text for _, text in numbered)))
            try:
                cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True))
            except csv.Error:
                raise FileError(reading.name, "a quote is never closed", number) from None
            if any(separator in cell and "\n" in cell[:-1] for cell in cells[:-1]):
                raise FileError(reading.name, "a quote is not closed within its row", number)
        cells = list(map(str.strip, cells))
        if "'" in "".join(cells):
            cells = list(map(unescape_cell, cells))
        while len(cells) > width and not cells[-1]:
            cells.pop()
        yield number, cells + [""] * (width - len(cells))


def rows_to_text(rows: Iterable[Sequence[str]], layout: Layout) -> Iterator[str]:
    """A row with a quote stays bare if its file had such rows, and it reads back the same."""

    def stays_bare(row: Sequence[str]) -> bool:
        return (
            layout.bare_quotes
            and not {layout.separator, "\r", "\n"}.intersection("".join(row))
            and _has_bare_quote(row, len(row), layout)
        )

    for bare, group in groupby(rows, key=stays_bare):
        if bare:
            for row in group:
                yield layout.separator.join(map(escape_cell, row)) + layout.newline
        else:
            yield from write_rows(group, layout.separator, layout.newline, layout.quote_all)


def _has_bare_quote(cells: Sequence[str], width: int, layout: Layout) -> bool:
    """Whether a script wrote this row without quoting, though a token holds a quote."""
    if len(cells) != width:
        return False
    tabs = layout.separator == "\t"
    odd = [cell for cell in cells if cell.count('"') % 2]
    if len(odd) == 1:
        return odd[0] == '"' or odd[0] != cells[-1]
    if odd:
        # The part of speech of a quote may be a quote. Between commas, that is a quoted comma.
        return tabs and set(odd) == {'"'}
    held = [cell.strip() for cell in cells if '"' in cell]
    # Between commas, "hi" is hi by the standard. Tab-separated files have none that quotes.
    return any(
        not _QUOTED.fullmatch(cell) or (tabs and not layout.quote_all and _NEEDLESS.fullmatch(cell))
        for cell in held
    )
