"""Files with a token per row: which column holds what, and between rows and utterances."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from mlcore.corpus.decoding import FileError
from mlcore.corpus.formats.names import DETAILS, find_name, find_names
from mlcore.corpus.formats.reading import Layout, LineError, Reading, keep_source
from mlcore.corpus.formats.tagged import TagError, read_tagged, write_tagged
from mlcore.corpus.limits import MAX_COLUMNS
from mlcore.corpus.schemes import NO_TAG, is_plain_tag
from mlcore.corpus.utterance import Utterance

Row = list[str]
DOCUMENT_MARK = "-DOCSTART-"
# How many lines the columns and the scheme are recognised from.
SAMPLE_LINES = 5000
# What a row counts towards the size of a record, besides its characters.
ROW_COST = 20
_PHRASE_TYPES = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "INTJ", "CONJP", "LST", "UCP"}
_PARTING = "part sentences by blank rows, or by a column sentence_id"
# A token that looks like the mark is written with a backslash in front.
_LIKE_MARK = re.compile(rf"^(?=\\*{DOCUMENT_MARK})")
_ESCAPE = re.compile(rf"^\\(?=\\*{DOCUMENT_MARK})")
_COUNTER = re.compile(r"(?:\D{1,12}?)?(\d{1,9})(?:[-.]\d+)?")


def choose_columns(reading: Reading, names: list[str], sample: Sequence[Row]) -> None:
    """Note the columns in the layout, going by their names first and then by their content."""
    options, layout = reading.options, reading.layout
    layout.columns = names
    columns = {name: [row[index] for row in sample] for index, name in enumerate(names)}
    token = _asked_for(reading, options.text_column, names) or find_name("token", names)
    others = {name: values for name, values in columns.items() if name != token}
    tag = _asked_for(reading, options.tag_column, names) or _tag_column(reading, others)
    if not token:
        meanings = ("grammar", "sentence", *DETAILS)
        taken = {tag, *(name for meaning in meanings for name in find_names(meaning, names))}
        candidates = [name for name in names if name not in taken]
        if not candidates:
            raise FileError(reading.name, "no column holds tokens; name one with --text-column")
        wordy = (name for name in candidates if not counts_or_repeats(columns[name]))
        token = next(wordy, candidates[0])
    layout.token_column, layout.tag_column = token, tag


def numbered_columns(width: int) -> list[str]:
    return [f"column {number}" for number in range(1, width + 1)]


def _asked_for(reading: Reading, wanted: str, names: list[str]) -> str:
    for number, name in enumerate(names, 1):
        if wanted and wanted.casefold() in (name.casefold(), str(number)):
            return name
    if wanted:
        raise FileError(reading.name, f"there is no column {wanted!r}, only {', '.join(names)}")
    return ""


def _tag_column(reading: Reading, columns: dict[str, list[str]]) -> str:
    named = find_names("tag", columns)
    if len(columns) == 1 and not named and not reading.layout.header:
        return ""
    shares = {name: _share_of_tags(values) for name, values in columns.items()}
    likely = [name for name, share in shares.items() if share >= 0.5]
    if len(likely) == len(reading.layout.columns) > 1:
        del likely[0]
    likely = [name for name in likely if not _holds_phrases(columns[name])] or likely
    with_entities = [name for name in likely if set(columns[name]) - {"O", NO_TAG, ""}]
    likely = [name for name in named if name in likely] or with_entities or likely[-1:]
    if len({tuple(columns[name]) for name in likely}) > 1:
        cause = f"{' and '.join(likely)} each hold tags; choose one with --tag-column"
        raise FileError(reading.name, cause)
    for name in with_entities:
        if columns[name] != columns[likely[-1]]:
            reading.notes[f"columns of other tags, kept but not read ({name})"] += 1
    if likely or named:
        return (likely or named)[-1]
    if shares and max(shares.values()) > 0.2:
        return max(reversed(shares), key=shares.__getitem__)
    last = list(columns)[-1] if columns else ""
    # Without a header, a file has its tags last, and one that is wrong is reported by its line.
    return "" if reading.layout.header else last


def _share_of_tags(values: list[str]) -> float:
    return sum(map(is_plain_tag, values)) / max(len(values), 1)


def _holds_phrases(values: list[str]) -> bool:
    types = [value[2:] for value in values if value[2:]]
    return sum(name in _PHRASE_TYPES for name in types) > len(types) / 2


def counts_or_repeats(values: Sequence[str]) -> bool:
    """Whether a column numbers tokens or names sentences, and so does not hold the tokens."""
    repeats = sum(second in (first, "") for first, second in pairwise(values))
    if len(values) > 2 and repeats >= len(values) / 2:
        return True
    matches = [_COUNTER.fullmatch(value) for value in values if value]
    numbers = [int(match[1]) for match in matches if match]
    return len(numbers) == len(matches) > 1 and all(
        second in (0, 1, first, first + 1) for first, second in pairwise(numbers)
    )


def choose_sentence_column(reading: Reading, sample: Sequence[Row], has_blank_rows: bool) -> None:
    """Note the column that says where sentences start, if there is one."""
    layout = reading.layout
    columns = {
        name: values
        for name, values in zip(layout.columns, zip(*sample, strict=True), strict=False)
        if name not in (layout.token_column, layout.tag_column) and any(values)
    }
    layout.sentence_column = find_name("sentence", columns)
    if layout.sentence_column or has_blank_rows:
        return
    most = 0
    for name, values in columns.items():
        changes = sum(second not in (first, "") for first, second in pairwise(values))
        numbered = all(_COUNTER.fullmatch(value) for value in values if value)
        groups = (numbered and counts_or_repeats(values)) or _names_groups(layout, name, values)
        if groups and most < changes < (len(values) - 1) * 0.75:
            layout.sentence_column, most = name, changes
    for name, values in columns.items():
        counts_tokens = values[:2] in (("0", "1"), ("1", "2")) and counts_or_repeats(values)
        if counts_tokens and values[0] in values[1:] and not layout.sentence_column:
            raise FileError(reading.name, f"{name} starts anew, but nothing marks it; {_PARTING}")


def _names_groups(layout: Layout, name: str, values: Sequence[str]) -> bool:
    """Whether a column of no known meaning gives each run of rows a name of its own."""
    known = name in detail_columns(layout) or find_name("grammar", [name])
    if known or not layout.header or not all(values) or any(map(is_plain_tag, values)):
        return False
    return len(list(groupby(values))) == len(set(values)) <= len(values) / 2


def endless(reading: Reading, line: int) -> FileError:
    """For rows that have gone past the limits with no end of the sentence in sight."""
    return FileError(reading.name, f"the utterance is too long; {_PARTING}", line)


def check_width(reading: Reading, width: int) -> None:
    if width > MAX_COLUMNS:
        raise FileError(reading.name, f"the file has over {MAX_COLUMNS} columns")


def detail_columns(layout: Layout) -> dict[str, str]:
    """For each column with an utterance's id, document, speaker or annotator, which it is."""
    found = {find_name(detail, layout.columns): detail for detail in DETAILS if detail != "id"}
    found[layout.sentence_column] = "id"
    return {name: detail for name, detail in found.items() if name}


def rows_to_utterance(
    reading: Reading, rows: list[Row], lines: list[int], source: dict[str, Any]
) -> Utterance:
    layout = reading.layout
    columns = dict(zip(layout.columns, zip(*rows, strict=True), strict=True))
    words, tags = columns.pop(layout.token_column), columns.pop(layout.tag_column, None)
    if DOCUMENT_MARK in "".join(words):
        words = tuple(_ESCAPE.sub("", word) for word in words)
    try:
        utterance = read_tagged(reading, words, tags, source)
    except TagError as error:
        raise LineError(lines[error.index], str(error)) from None
    utterance.line = lines[0]
    details = detail_columns(layout) if columns else {}
    for name, values in columns.items():
        if name in details:
            setattr(utterance, details[name], values[0])
            if len(set(values)) > 1:
                source.setdefault("columns", {})[name] = list(values)
        elif any(values):
            utterance.extra[name] = list(values)
    keep_source(utterance, layout.format, source)
    return utterance


def utterance_to_rows(
    utterance: Utterance, layout: Layout, source: dict[str, Any], filler: str
) -> Iterator[tuple[str, ...]]:
    tagged = write_tagged(utterance, layout, source)
    columns: dict[str, Iterable[str]] = {
        layout.token_column: tagged.words,
        layout.tag_column: tagged.tags,
    }
    if DOCUMENT_MARK in utterance.text:
        columns[layout.token_column] = [_LIKE_MARK.sub(r"\\", word) for word in tagged.words]
    if len(layout.columns) > len(columns):
        details = detail_columns(layout)
        stored = utterance.extra | source.get("columns", {})
        for name in set(layout.columns).difference(columns):
            value = getattr(utterance, details[name]) if name in details else ""
            values = tagged.column(stored.get(name)) or [value or filler] * len(tagged.words)
            columns[name] = map(str, values)
    return zip(*(columns[name] for name in layout.columns), strict=True)
