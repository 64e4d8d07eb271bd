"""Rows of CSV files, written so that a spreadsheet never runs a cell as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from more_itertools import chunked

from mlcore.corpus.limits import MAX_RECORD_CHARACTERS

# The csv module has one limit for the whole process, and a cell may hold a whole transcript.
csv.field_size_limit(MAX_RECORD_CHARACTERS)

SEPARATORS = "\t,;|"
# Quotes may come first, so that a cell which looks escaped already is escaped again and comes back
# unchanged. Dashes alone and signed numbers are no formulas, and stay as they are.
_FORMULA = re.compile(r"'*(?!-+\Z|[-+][\d.,]*\Z)[\t\r]*[-+=@]")


def escape_cell(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_cell(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def split_row(line: str, separator: str) -> list[str]:
    """The cells of one line, without their quotes and the spaces around them."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def write_rows(
    rows: Iterable[Sequence[str]],
    separator: str = ",",
    newline: str = "\n",
    quote_all: bool = False,
) -> Iterator[str]:
    for batch in chunked(rows, 1000):
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=separator,
            lineterminator=newline,
            quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
        ).writerows(map(escape_cell, row) for row in batch)
        yield text.getvalue()
