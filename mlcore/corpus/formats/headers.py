"""Finding a table's header and separator."""

from statistics import mode

from mlcore.corpus.cells import SEPARATORS, split_row, unescape_cell
from mlcore.corpus.decoding import FileError
from mlcore.corpus.formats import columns
from mlcore.corpus.formats.columns import Row
from mlcore.corpus.formats.names import find_name
from mlcore.corpus.formats.reading import Options, Reading
from mlcore.corpus.schemes import is_plain_tag

# How far down a header is looked for, below titles and export details.
_HEAD_LINES = 30


def find_header(lines: list[str], options: Options) -> tuple[int, str] | None:
    """The index of the line that names the columns, and the separator."""
    for index, line in enumerate(lines[:_HEAD_LINES]):
        for separator in SEPARATORS:
            names = split_row(line, separator)
            if len(names) > 1 and any(map(is_plain_tag, names)):
                return None
            asked = {options.text_column.casefold(), options.tag_column.casefold()} - {""}
            known = sum(bool(find_name(meaning, names)) for meaning in ("token", "tag", "sentence"))
            known += sum(name.casefold() in asked and not name.isdecimal() for name in names)
            if known > 1 and len(names) > 1 and line[0] != "#":
                return index, separator
    return None


def find_separator(lines: list[str]) -> tuple[str, int]:
    """The separator that sets a tag apart on the most lines, and on how many."""
    rows = {separator: [split_row(line, separator) for line in lines] for separator in SEPARATORS}
    counts = {
        separator: sum(len(cells) > 1 and any(map(is_plain_tag, cells)) for cells in split)
        for separator, split in rows.items()
    }
    return max(counts.items(), key=lambda item: item[1])


def learn_header(reading: Reading, head: list[str]) -> tuple[int, list[str]]:
    """The index of the header, or else of the first row, and the names of the columns."""
    layout = reading.layout
    if header := find_header(head, reading.options):
        start, layout.separator = header
    else:
        layout.separator, tagged = find_separator(head)
        if not tagged:
            raise FileError(
                reading.name,
                "found no columns of tokens and tags; call them token and tag in a header, "
                "or name them with --text-column and --tag-column",
            )
        rows = [split_row(line, layout.separator) for line in head]
        width = mode(len(row) for row in rows if any(map(is_plain_tag, row)))
        start = next(
            index for index, row in enumerate(rows) if len(row) == width and _is_filled(row)
        )
        columns.check_width(reading, width)
        layout.header = not any(map(is_plain_tag, rows[start]))
        if not layout.header:
            return start, columns.numbered_columns(width)
    names = split_row(head[start], layout.separator)
    while names and not names[-1]:
        names.pop()
    columns.check_width(reading, len(names))
    return start, [
        name if name and name not in names[:index] else f"column {index + 1}"
        for index, name in enumerate(map(unescape_cell, names))
    ]


def _is_filled(row: Row) -> bool:
    """Unlike a title, which has one cell."""
    return sum(map(bool, row)) > 1 or any(map(is_plain_tag, row))
