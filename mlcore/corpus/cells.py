"""Cells of CSV files that a spreadsheet shows as text, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

# Quotes may come first, so that a cell which looks escaped already is escaped again and comes back
# unchanged. Dashes alone and signed numbers are no formulas, and stay as they are.
_FORMULA = re.compile(r"'*(?!-+\Z|[-+][\d.,]*\Z)[\t\r]*[-+=@]")


def escape_cell(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_cell(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_rows(
    rows: Iterable[Sequence[str]],
    separator: str = ",",
    newline: str = "\n",
    quote_all: bool = False,
) -> Iterator[str]:
    remaining = iter(rows)
    while batch := list(islice(remaining, 1000)):
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=separator,
            lineterminator=newline,
            quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
        ).writerows(map(escape_cell, row) for row in batch)
        yield text.getvalue()
