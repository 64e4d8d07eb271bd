"""CSV and TSV, with a row per turn or a row per call."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from mlcore.corpus.cells import SEPARATORS, split_row, unescape_cell
from mlcore.corpus.decoding import FileError, read_lines
from mlcore.insights.calls import Call, Turn
from mlcore.insights.formats.fields import find_field
from mlcore.insights.formats.transcript import lines_to_turns


def find_header(lines: list[str]) -> tuple[int, str, list[str]] | None:
    """The header's index, below any title; the separator; and the names of the columns."""
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            names = split_row(line, separator)
            others = find_field("call", names) or find_field("speaker", names)
            if find_field("text", names) and (others or index == 0):
                return index, separator, names
    return None


def read(path: Path, name: str, encoding: str) -> Iterator[Call]:
    header = find_header(list(islice(read_lines(path, encoding), 30)))
    if not header:
        raise FileError(path, "found no header; call the columns call_id, speaker and text")
    start, separator, names = header
    columns = [find_field(meaning, names) for meaning in ("call", "speaker", "text")]
    lines = (f"{line}\n" for line in islice(read_lines(path, encoding), start + 1, None))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    calls: defaultdict[str, list[Turn]] = defaultdict(list)
    call, line = name, start + 2
    try:
        for cells in rows:
            if "".join(cells[len(names) :]).strip():
                raise FileError(
                    path, f"more cells than columns; quote text with {separator!r}", line
                )
            row = dict(zip(names, (unescape_cell(cell.strip()) for cell in cells), strict=False))
            given, speaker, text = (row.get(column, "") if column else "" for column in columns)
            if (speaker or text) and cells != names:
                # Spreadsheets often give the id on a call's first row alone.
                call = given or call
                calls[call].append(Turn(text, speaker))
            line = start + 2 + rows.line_num
    except csv.Error:
        raise FileError(path, "a quote is not closed at the end of its cell", line) from None
    yield from rows_to_calls(calls, name)


def rows_to_calls(rows: Mapping[str, list[Turn]], name: str) -> Iterator[Call]:
    """`rows` are grouped by id. A lone row with no speaker may hold a whole transcript."""
    singles = [turns[0] for turns in rows.values() if len(turns) == 1]
    if len(singles) == len(rows) > 1 and all(turn.speaker for turn in singles):
        # The ids number the turns of one call.
        yield Call(name, singles)
        return
    for call, turns in rows.items():
        is_whole = len(turns) == 1 and not turns[0].speaker
        yield Call(call, lines_to_turns(turns[0].text.splitlines()) if is_whole else turns)
