"""CSV and TSV with a token per row, as spreadsheets save them."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from mlcore.corpus.decoding import FileError, open_text, read_lines
from mlcore.corpus.formats import columns, quoting
from mlcore.corpus.formats.columns import DOCUMENT_MARK, Row
from mlcore.corpus.formats.headers import learn_header
from mlcore.corpus.formats.names import find_name, numbered_document
from mlcore.corpus.formats.reading import Layout, Reading, keep_source, source_of
from mlcore.corpus.formats.tagged import learn_tags
from mlcore.corpus.limits import MAX_RECORD_CHARACTERS
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

DEFAULT = Layout(
    columns=["document", "sentence_id", "speaker", "annotator", "token", "tag"],
    sentence_column="sentence_id",
)
# In the column of calls, where an empty cell could mean the call above.
_NO_CALL = "-"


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
    calls, size = _Calls(layout), 0
    numbered = quoting.read_rows(reading, reading.lines(), first_line, width)
    # The row of nothing at the end closes the last sentence.
    for number, cells in chain(numbered, [(0, [""] * width)]):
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
                calls.place(utterance, rows)
                yield utterance
            except InputError as error:
                reading.problem(lines[0], error)
            rows, lines, size = [], [], 0
        if marked:
            calls.mark()
        elif not blank:
            rows.append(cells)
            lines.append(number)
            size += columns.ROW_COST + width + sum(map(len, cells))
            if size > MAX_RECORD_CHARACTERS:
                raise columns.endless(reading, lines[0])


class _Calls:
    """Gives utterances their call. One that is named on a single row goes on below that row."""

    def __init__(self, layout: Layout) -> None:
        self.format, self.column = layout.format, find_name("document", layout.columns)
        self.index = layout.columns.index(self.column) if self.column else None
        self.current, self.goes_on, self.marks = "", False, 0

    def mark(self) -> None:
        self.marks += 1
        self.current, self.goes_on = numbered_document(self.marks), True

    def place(self, utterance: Utterance, rows: list[Row]) -> None:
        cells = [] if self.index is None else [row[self.index] for row in rows]
        if utterance.document == _NO_CALL:
            utterance.document = ""
        elif utterance.document:
            self.goes_on = utterance.document != self.current and not any(cells[1:])
        elif self.current:
            utterance.document = self.current * self.goes_on
            if cells:
                source = source_of(utterance, self.format)
                kept = source.get("columns", {}) | {self.column: cells}
                keep_source(utterance, self.format, source | {"columns": kept})
        self.current = utterance.document


def _learn_layout(reading: Reading) -> int:
    """Returns the first line of data."""
    layout = reading.layout
    head = reading.head(columns.SAMPLE_LINES)
    start, names = learn_header(reading, head[:200])
    layout.format = "tsv" if layout.separator == "\t" else "csv"
    quoting.learn_quoting(layout, head[start:], len(names))
    layout.filled_blank_rows = layout.separator * (len(names) - 1) in head
    layout.bom = codecs.lookup(reading.encoding).name != "utf-8"
    with open_text(reading.path, reading.encoding) as file:
        layout.newline = "\r\n" if file.readline(MAX_RECORD_CHARACTERS).endswith("\r\n") else "\n"

    first_line = start + 1 + layout.header
    lines = read_lines(reading.path, reading.encoding)
    numbered = quoting.read_rows(reading, lines, first_line, len(names))
    sample = [row for _, row in islice(numbered, len(head))]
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
    yield from quoting.rows_to_text(_written_rows(utterances, layout), layout)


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
        shown = (
            replace(utterance, document=_NO_CALL)
            if document and not utterance.document
            else utterance
        )
        yield from columns.utterance_to_rows(shown, layout, source, "")
        document, previous_id = utterance.document, utterance.id
