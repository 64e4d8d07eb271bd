"""CoNLL: a token per line, columns between tabs or spaces, a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

from mlcore.corpus.formats import columns
from mlcore.corpus.formats.columns import DOCUMENT_MARK, Row
from mlcore.corpus.formats.names import DETAILS, find_name, numbered_document
from mlcore.corpus.formats.reading import Layout, Reading, keep_source, source_of
from mlcore.corpus.formats.tagged import learn_tags
from mlcore.corpus.limits import MAX_RECORD_CHARACTERS
from mlcore.corpus.schemes import NO_TAG, is_plain_tag
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

# Stands where an utterance has no text, so that it keeps its place.
_EMPTY = "# empty utterance"
_COMMENT = re.compile(r"#\s*([\w ]{1,30}?)\s*[=:]\s*(\S.*)")
_NOT_A_TOKEN = ("#", "```", DOCUMENT_MARK)
_GAP = re.compile(r"[ \t]+")
_BREAK = re.compile(r"[\t\n\r]+")


def split_line(line: str) -> Row:
    """Tabs, where a line has them, let tokens and types hold spaces."""
    line = line.rstrip(" \t")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.split(" ") if cell]


def read(reading: Reading) -> Iterator[Utterance]:
    known_tags = _learn_layout(reading)
    layout = reading.layout
    width, separator = len(layout.columns), layout.separator
    tag_index = layout.columns.index(layout.tag_column) if layout.tag_column else 0
    key_index = layout.columns.index(layout.sentence_column) if layout.sentence_column else None
    other_gap = " " if separator == "\t" else "\t"
    sentence = _Sentence(reading)
    for number, line in enumerate(reading.lines(), 1):
        sentence.size += len(line) + columns.ROW_COST
        if sentence.size > MAX_RECORD_CHARACTERS:
            raise columns.endless(reading, (sentence.lines or [number])[0])
        if number == 1 and _is_header(line):
            sentence.before.append(line)
            continue
        cells = line.split(separator)
        if len(cells) != width or other_gap in line or "" in cells or line[0] in "#-`":
            if not line.strip():
                yield from sentence.end(blank=True)
                continue
            cells = _fitted(line, width)
            tag = cells[tag_index] if len(cells) == width else ""
            if _is_no_token(line, tag in known_tags or is_plain_tag(tag), len(cells) == width):
                yield from sentence.add_other(number, line.rstrip())
                continue
            if len(cells) != width:
                found = "no tag" if len(cells) == 1 else f"{len(cells)} columns"
                reading.problem(number, f"{found}, where other lines have {width} columns")
                continue
        if (
            key_index is not None
            and sentence.rows
            and cells[key_index] != sentence.rows[0][key_index]
        ):
            yield from sentence.end()
        sentence.rows.append(cells)
        sentence.lines.append(number)
    yield from sentence.end()
    layout.ending = ([""] if sentence.after_blank else []) + sentence.before


def _is_header(line: str) -> bool:
    names = line.split()
    return bool(find_name("token", names) and find_name("tag", names) and not _ends_in_tag(line))


def _fitted(line: str, width: int) -> Row:
    """The cells of a line with uneven gaps, or with a space as its token."""
    cells = split_line(line)
    if len(cells) == width:
        return cells
    loose = _GAP.split(line.strip(" \t"))
    if len(loose) == width - 1 and line[0].isspace() and is_plain_tag(loose[-1]):
        return ["", *loose]
    return loose if len(loose) == width else cells


def _is_no_token(line: str, has_tag: bool, fits: bool) -> bool:
    """A line that starts with `#` is a token if it has the columns of one."""
    if line.startswith(DOCUMENT_MARK) or line == _EMPTY:
        return True
    if not line.startswith(_NOT_A_TOKEN) or has_tag:
        return False
    return not (fits and "\t" in line and line[1] not in " \t")


class _Sentence:
    """Gathers the rows of a sentence, and the comments and marks before it."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.rows: list[Row] = []
        self.lines: list[int] = []
        self.before: list[str] = []
        self.details: dict[str, str] = {}
        self.document, self.documents, self.size = "", 0, 0
        self.after_blank = False

    def add_other(self, number: int, line: str) -> Iterator[Utterance]:
        if line.startswith("```"):
            return
        if line == _EMPTY:
            yield from self.end()
            yield self._finished(Utterance("", (), [], line=number), {})
            return
        if _starts_document(line):
            yield from self.end()
            self.documents += 1
            self.document = numbered_document(self.documents)
        elif self.rows and not _GAP.search(line) and line.strip("#"):
            self.reading.problem(number, "no tag")
        if comment := _COMMENT.fullmatch(line):
            for detail in DETAILS:
                if find_name(detail, [comment[1]]):
                    self.details[detail] = comment[2]
        self.document = self.details.pop("document", self.document)
        self.before.append(line)

    def end(self, blank: bool = False) -> Iterator[Utterance]:
        if self.rows:
            source: dict[str, Any] = {"before": self.before} if self.before else {}
            try:
                utterance = columns.rows_to_utterance(self.reading, self.rows, self.lines, source)
            except InputError as error:
                self.reading.problem(self.lines[0], error)
                utterance = Utterance("")
            yield self._finished(utterance, source)
        elif blank and (self.before or self.after_blank) and len(self.before) < 1000:
            self.before.append("")
        self.after_blank |= blank

    def _finished(self, utterance: Utterance, source: dict[str, Any]) -> Utterance:
        if self.before:
            keep_source(utterance, "conll", source | {"before": self.before})
        utterance.document = self.document
        for detail, value in self.details.items():
            setattr(utterance, detail, value)
        self.rows, self.lines, self.before, self.details = [], [], [], {}
        self.after_blank, self.size = False, 0
        return utterance


def _starts_document(line: str) -> bool:
    return line.startswith((DOCUMENT_MARK, "# newdoc", "#begin document"))


def _learn_layout(reading: Reading) -> set[str]:
    """Returns the tags seen."""
    layout = reading.layout
    lines = reading.head(columns.SAMPLE_LINES)
    del lines[: bool(lines) and _is_header(lines[0])]
    plain = [line for line in lines if line.strip() and not line.startswith(_NOT_A_TOKEN)]
    # A file whose every token starts with `#`.
    plain = plain or [line for line in lines if line[:1] == "#" and _ends_in_tag(line)]
    tagged = [line for line in plain if _ends_in_tag(line)] or plain
    widths = Counter(len(split_line(line)) for line in tagged)
    width = widths.most_common(1)[0][0] if widths else 2
    columns.check_width(reading, width)
    with_tabs = sum("\t" in line for line in plain)
    layout.separator = "\t" if with_tabs * 2 >= len(plain) or width == 1 else " "
    layout.header = False
    usable = set(plain)
    sentences = [
        [cells for line in block if line in usable and len(cells := split_line(line)) == width]
        for filled, block in groupby(lines, key=lambda line: bool(line.strip()))
        if filled
    ]
    rows = list(chain.from_iterable(sentences))
    columns.choose_columns(reading, columns.numbered_columns(width), rows)
    tags = []
    if layout.tag_column:
        index = layout.columns.index(layout.tag_column)
        tags = [[row[index] for row in sentence] for sentence in sentences]
    learn_tags(reading, tags)
    columns.choose_sentence_column(reading, rows, len(sentences) > 1)
    return {NO_TAG, *chain.from_iterable(tags)}


def _ends_in_tag(line: str) -> bool:
    cells = split_line(line)
    return len(cells) > 1 and (is_plain_tag(cells[-1]) or cells[-1] == NO_TAG)


def write(utterances: Iterable[Utterance], layout: Layout) -> Iterator[str]:
    document, gap = "", ""
    for utterance in utterances:
        source = source_of(utterance, "conll")
        before = source.get("before", [])
        if utterance.document != document and not _marks_document(before):
            before = [_document_mark(layout), "", *before]
        rows = columns.utterance_to_rows(utterance, layout, source, NO_TAG)
        lines = _lines(list(rows), layout) or [_EMPTY]
        yield gap + "\n".join([*before, *lines, ""])
        document, gap = utterance.document, "\n"
    if gap:
        yield "".join(f"{line}\n" for line in layout.ending)


def _marks_document(before: list[str]) -> bool:
    keys = [comment[1] for line in before if (comment := _COMMENT.fullmatch(line))]
    return any(map(_starts_document, before)) or bool(find_name("document", keys))


def _document_mark(layout: Layout) -> str:
    middle = ["-X-"] * (len(layout.columns) - 2)
    return layout.separator.join([DOCUMENT_MARK, *middle, "O"])


def _lines(rows: list[tuple[str, ...]], layout: Layout) -> list[str]:
    lines = list(map(layout.separator.join, rows))
    whole = "".join(lines)
    gaps = whole.count("\t") + (whole.count(" ") if layout.separator == " " else 0)
    if gaps == len(rows) * (len(layout.columns) - 1) and "\n" not in whole and "\r" not in whole:
        return lines
    return [_line([_BREAK.sub(" ", cell) for cell in row], layout) for row in rows]


def _line(cells: Row, layout: Layout) -> str:
    """Only tabs can tell a space within a cell from the gaps between columns."""
    return ("\t" if any(" " in cell for cell in cells) else layout.separator).join(cells)
