"""What every reader shares: the options, the layout that it finds, its notes and its problems."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from mlcore.corpus.decoding import read_blocks, read_lines
from mlcore.corpus.limits import (
    MAX_RECORD_CHARACTERS,
    MAX_TYPE_CHARACTERS,
    MAX_TYPES,
    MAX_UTTERANCE_CHARACTERS,
)
from mlcore.corpus.spans import Span, Spans, checked_spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

# The key in `Utterance.extra` for details that only a writer of the same format can use.
SOURCE = "_source"
_MAX_PROBLEMS = 10


@dataclass(frozen=True)
class Options:
    """What settles an ambiguous file. Whatever is left empty is recognised from the file."""

    format: str = ""
    encoding: str = ""
    # A column's name or number, or a JSON key.
    text_column: str = ""
    tag_column: str = ""
    # The tags that the numbers 0, 1, 2 and so on stand for, with commas between them.
    tag_names: str = ""
    # What a span's start and end count: a key of `offsets.UNITS`.
    offsets: str = ""


@dataclass
class Layout:
    """How a file was written, so that it can be written that way again."""

    version: int = 1
    format: str = ""
    scheme: str = "IOB2"
    outside: str = "O"
    tag_names: list[str] = field(default_factory=list)
    # CoNLL and tables.
    separator: str = "\t"
    columns: list[str] = field(default_factory=lambda: ["token", "tag"])
    token_column: str = "token"
    tag_column: str = "tag"
    sentence_column: str = ""
    # CoNLL: the lines after the last token.
    ending: list[str] = field(default_factory=lambda: [""])
    # Tables.
    header: bool = True
    blank_rows: bool = False
    filled_blank_rows: bool = False
    quote_all: bool = False
    bare_quotes: bool = False
    newline: str = "\n"
    bom: bool = False
    # JSON.
    array: bool = False
    indent: int | None = None
    compact: bool = False
    ascii: bool = False
    # Another tool's JSON: the key, the shape and the unit of its spans.
    spans_key: str = ""
    span_item: Any = None
    offsets: str = ""


class LineError(InputError):
    """A problem on a known line of an utterance that covers several."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass
class Reading:
    path: Path
    name: str
    options: Options
    progress: Progress = silent
    encoding: str = ""
    layout: Layout = field(default_factory=Layout)
    # What was put right or chosen on the way, as a phrase and a count.
    notes: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    _types: dict[str, str] = field(default_factory=dict)

    def lines(self) -> Iterator[str]:
        """For the one pass over the whole file, which is what `progress` follows."""
        return read_lines(self.path, self.encoding, self.progress)

    def first_block(self) -> str:
        return next(read_blocks(self.path, self.encoding), "").lstrip("\ufeff")

    def head(self, count: int) -> list[str]:
        """The first lines, and fewer of them if they are very long."""
        lines, size = [], 0
        for line in islice(read_lines(self.path, self.encoding), count):
            lines.append(line)
            if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
                break
        return lines

    def problem(self, line: int, cause: str | InputError) -> None:
        line = cause.line if isinstance(cause, LineError) else line
        self.problems.append(
            f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}"
        )
        if len(self.problems) == _MAX_PROBLEMS:
            raise InputError("\n".join([*self.problems, "The rest of the file was not checked."]))

    def checked(self, text: str, spans: list[Span] | Spans) -> Spans:
        if not spans:
            return ()
        checked = checked_spans(text, spans)
        if trimmed := len(set(checked).difference(spans)):
            self.notes["spans trimmed of spaces at their edges"] += trimmed
        return tuple(
            span if self._types.get(span.label) == span.label else self._with_clean_type(span)
            for span in checked
        )

    def _with_clean_type(self, span: Span) -> Span:
        if span.label not in self._types:
            name = " ".join(unicodedata.normalize("NFKC", span.label).split())
            if len(name) > MAX_TYPE_CHARACTERS:
                raise InputError(f"an entity type is over {MAX_TYPE_CHARACTERS} characters long")
            if len(self._types) == MAX_TYPES:
                raise InputError(f"over {MAX_TYPES} entity types; is --tag-column needed?")
            self._types[span.label] = name
        return span._replace(label=self._types[span.label])


def check_length(characters: int) -> None:
    if characters > MAX_UTTERANCE_CHARACTERS:
        raise InputError(
            f"an utterance is over {MAX_UTTERANCE_CHARACTERS:,} characters long; "
            "split it into sentences or turns"
        )


def source_of(utterance: Utterance, *formats: str) -> dict[str, Any]:
    """The details of the utterance's file, if that was in one of these formats."""
    source: dict[str, Any] = utterance.extra.get(SOURCE, {})
    return source if source.get("format") in formats else {}


def keep_source(utterance: Utterance, format: str, source: dict[str, Any]) -> None:
    utterance.extra.pop(SOURCE, None)
    if source:
        utterance.extra[SOURCE] = {"format": format, **source}


def other_fields(utterance: Utterance) -> dict[str, Any]:
    return {name: value for name, value in utterance.extra.items() if name != SOURCE}
