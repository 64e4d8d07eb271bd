"""CSV and TSV with a token per row, as spreadsheets save them."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from mlcore.corpus.cells import escape_cell, unescape_cell, write_rows
from mlcore.corpus.decoding import FileError, open_text
from mlcore.corpus.formats import columns
from mlcore.corpus.formats.columns import DOCUMENT_MARK, Row
from mlcore.corpus.formats.headers import learn_header
from mlcore.corpus.formats.names import numbered_document
from mlcore.corpus.formats.reading import Layout, Reading, source_of
from mlcore.corpus.formats.tagged import learn_tags
from mlcore.corpus.limits import MAX_RECORD_CHARACTERS
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

DEFAULT = Layout(
    columns=["document", "sentence_id", "speaker", "annotator", "token", "tag"],
    sentence_column="sentence_id",
)


def read(reading: Reading) -> Iterator[Utterance]:
    first_line = _learn_layout(reading)
    layout = reading.layout
    width, token_index = len(layout.columns), layout.columns.index(layout.token_column)
    tag_index = layout.columns.index(layout.tag_column or layout.token_column)
    details = columns.detail_columns(layout).items()
    parting = ("document", "id" if layout.sentence_column else "speaker")
    keys = [layout.columns.index(name) for name, detail in details if detail in parting]
    rows: list[Row] = []
    lines: list[int] = []
    document, documents, size = "", 0, 0
    # The row of nothing at the end closes the last sentence.
    for number, cells in chain(_rows(reading, first_line, width), [(0, [""] * width)]):
        if len(cells) > width:
            reading.problem(number, f"{len(cells)} cells for {width} columns; is a quote missing?")
            continue
        # Tables that were joined end to end repeat their header.
        joint = cells[token_index] == layout.token_column and cells[tag_index] == layout.tag_column
        blank = joint or not (cells[token_index] or cells[tag_index])
        marked = cells[token_index] == DOCUMENT_MARK
        if blank:
            ends = joint or not layout.sentence_column or not number
        else:
            ends = marked or any(rows and cells[key] not in ("", rows[0][key]) for key in keys)
        if ends and rows:
            try:
                utterance = columns.rows_to_utterance(reading, rows, lines, {})
                utterance.document = document = utterance.document or document
                yield utterance
            except InputError as error:
                reading.problem(lines[0], error)
            rows, lines, size = [], [], 0
        if marked:
            documents += 1
            document = numbered_document(documents)
        elif not blank:
            rows.append(cells)
            lines.append(number)
            size += columns.ROW_COST + width + sum(map(len, cells))
            if size > MAX_RECORD_CHARACTERS:
                raise columns.endless(reading, lines[0])


def _rows(reading: Reading, first_line: int, width: int) -> Iterator[tuple[int, Row]]:
    """Each row with its line, filled up to the width, and with no empty cells beyond it."""
    separator = reading.layout.separator
    numbered = islice(enumerate(reading.lines(), 1), first_line - 1, None)
    for number, line in numbered:
        cells = line.split(separator)
        if line.startswith("```") and len(cells) == 1:
            continue
        if '"' in line and not _has_bare_quote(cells, width, separator):
            # A quoted cell can go on over the next lines.
            lines = (f"{text}\n" for text in chain([line], (text for _, text in numbered)))
            try:
                cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            except csv.Error:
                raise FileError(reading.name, "a quote is never closed", number) from None
            if any(separator in cell and "\n" in cell[:-1] for cell in cells[:-1]):
                raise FileError(reading.name, "a quote is not closed within its row", number)
        cells = [unescape_cell(cell.strip()) for cell in cells]
        while len(cells) > width and not cells[-1]:
            cells.pop()
        yield number, cells + [""] * (width - len(cells))


def _has_bare_quote(cells: Row, width: int, separator: str) -> bool:
    """Whether a script wrote this row without quoting, though a token holds a quote."""
    odd = [cell for cell in cells if cell.count('"') % 2]
    if len(odd) == 1:
        return len(cells) == width and (odd[0] == '"' or odd[0] != cells[-1])
    # The part of speech of a quote may be a quote. Between commas, that is a quoted comma.
    return len(cells) == width and separator == "\t" and set(odd) == {'"'}


def _learn_layout(reading: Reading) -> int:
    """Returns the first line of data."""
    layout = reading.layout
    head = reading.head(columns.SAMPLE_LINES)
    start, names = learn_header(reading, head[:200])
    layout.format = "tsv" if layout.separator == "\t" else "csv"
    layout.quote_all = all(cell[:1] == '"' for cell in head[start].split(layout.separator))
    layout.bare_quotes = any(
        _has_bare_quote(line.split(layout.separator), len(names), layout.separator)
        for line in head[start:]
        if '"' in line
    )
    layout.filled_blank_rows = layout.separator * (len(names) - 1) in head
    layout.bom = reading.encoding.replace("-", "_").lower() not in ("utf_8", "utf8")
    with open_text(reading.path, reading.encoding, newline="") as file:
        layout.newline = "\r\n" if file.readline().endswith("\r\n") else "\n"

    first_line = start + 1 + layout.header
    sample = [row for _, row in islice(_rows(reading, first_line, len(names)), len(head))]
    blocks = [list(block) for filled, block in groupby(sample, key=any) if filled]
    rows = [row for block in blocks for row in block if len(row) == len(names) and row != names]
    columns.choose_columns(reading, names, rows)
    tokens = [row[names.index(layout.token_column)] for row in rows]
    if sum(token.count(" ") > 1 for token in tokens) > len(tokens) / 2:
        cause = "the rows hold sentences, but a table needs one token per row; use JSON lines"
        raise FileError(reading.name, cause, first_line)
    columns.choose_sentence_column(reading, rows, len(blocks) > 1)
    layout.blank_rows = len(blocks) > 1 or not layout.sentence_column
    if layout.sentence_column:
        key = names.index(layout.sentence_column)
        # Unless only a sentence's first row names it.
        if all(row[key] for row in rows):
            blocks = [list(block) for _, block in groupby(rows, key=lambda row: row[key])]
    if layout.tag_column:
        tag, token = names.index(layout.tag_column), names.index(layout.token_column)
        learn_tags(reading, [[row[tag] for row in block if row[token]] for block in blocks])
    return first_line


def write(utterances: Iterable[Utterance], layout: Layout) -> Iterator[str]:
    if layout.bom:
        yield "\ufeff"
    rows = _written_rows(utterances, layout)
    for bare, group in groupby(
        rows, key=lambda row: layout.bare_quotes and _stays_bare(row, layout)
    ):
        if bare:
            yield from (
                layout.separator.join(map(escape_cell, row)) + layout.newline for row in group
            )
        else:
            yield from write_rows(group, layout.separator, layout.newline, layout.quote_all)


def _stays_bare(row: tuple[str, ...], layout: Layout) -> bool:
    """Whether the row holds a quote, and reads back the same without quoting."""
    needs_quoting = {layout.separator, "\r", "\n"}.intersection("".join(row))
    return not needs_quoting and _has_bare_quote(list(row), len(row), layout.separator)


def _written_rows(utterances: Iterable[Utterance], layout: Layout) -> Iterator[tuple[str, ...]]:
    details = columns.detail_columns(layout).values()
    blank_row = ("",) * len(layout.columns) if layout.filled_blank_rows else ()
    if layout.header:
        unnamed = columns.numbered_columns(len(layout.columns))
        yield tuple("" if name in unnamed else name for name in layout.columns)
    document, previous_id = "", ""
    for number, utterance in enumerate(utterances, 1):
        if layout.blank_rows and number > 1:
            yield blank_row
        if utterance.document != document and "document" not in details:
            yield tuple(DOCUMENT_MARK * (name == layout.token_column) for name in layout.columns)
        # Two sentences in a row with one id would be read as one.
        if not utterance.id or (utterance.id, utterance.document) == (previous_id, document):
            utterance = replace(utterance, id=f"{utterance.id}-{number}".lstrip("-"))
        source = source_of(utterance, "csv", "tsv")
        if not utterance.text.strip():
            source = {"words": [""]} | source
        yield from columns.utterance_to_rows(utterance, layout, source, "")
        document, previous_id = utterance.document, utterance.id
