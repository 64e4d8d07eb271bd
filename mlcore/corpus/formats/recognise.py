"""Which format a file is in, going by its content before its name."""

import re
from collections import Counter
from pathlib import PurePath

from mlcore.corpus.decoding import FileError
from mlcore.corpus.formats import conll, headers
from mlcore.corpus.formats.columns import DOCUMENT_MARK
from mlcore.corpus.formats.reading import Reading
from mlcore.corpus.json_stream import FILLER
from mlcore.corpus.schemes import NO_TAG, is_plain_tag

SUFFIXES = {
    ".conll": "conll",
    ".conllu": "conll",
    ".iob": "conll",
    ".iob2": "conll",
    ".bio": "conll",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_NOT_TEXT = re.compile(r"\.(?:xlsx?|ods|docx|pdf|zip|gz|parquet|arrow|spacy)\Z", re.IGNORECASE)
_JSON = re.compile(FILLER + r"(?:\[\s*)?\{\s*[\"']")
# A spreadsheet quotes these tokens even between tabs. CoNLL never does.
_QUOTED_CELL = re.compile(r'(?:^|\t)"(?:""|,|;)"\t', re.MULTILINE)


def refuse_binary(reading: Reading) -> None:
    if _NOT_TEXT.search(reading.name):
        raise FileError(reading.name, "this is no text file; unpack it, or save it as CSV or JSON")


def recognise(reading: Reading) -> str:
    head = reading.first_block()
    by_name = SUFFIXES.get(PurePath(reading.name).suffix.lower(), "")
    lines = head.split("\n")[:200]
    if _JSON.match(head) and (by_name != "conll" or not _has_tag(lines[0])):
        return "jsonl"
    if headers.find_header(lines, reading.options):
        return "csv"
    filled = [line for line in lines if line.strip(" \t,;") and line[:2] != "# "]
    separator, separated = headers.find_separator(filled)
    # Lines of speech may end in "O" or "B-52" too, but they do not have one number of words.
    widths = Counter(len(conll.split_line(line)) for line in filled if _has_tag(line))
    spaced = max(widths.values(), default=0)
    if separator == "\t" and separated and _QUOTED_CELL.search(head):
        return "tsv"
    if separator != "\t" and separated > spaced and separated * 4 >= len(filled):
        return "csv"
    if (
        (spaced and _mostly_rows(filled, widths.most_common(1)[0][0], spaced))
        or any(line.startswith(DOCUMENT_MARK) for line in lines)
        or by_name == "conll"
    ):
        return "conll"
    if reading.options.tag_names and by_name in ("", "tsv"):
        return "conll"
    if not by_name and filled and _looks_like_columns(filled):
        raise FileError(
            reading.name, "this could be CoNLL or plain text; give --format conll or --format text"
        )
    return by_name or "text"


def _has_tag(line: str) -> bool:
    cells = conll.split_line(line)
    ends = (cells[-1], cells[0]) if len(cells) > 1 else ()
    # Words such as "e-mail" and "u-turn" only look like tags.
    edges = tuple(cell for cell in ends if not cell.startswith(("e-", "u-")))
    return any(map(is_plain_tag, cells if "\t" in line else edges)) or edges[:1] == (NO_TAG,)


def _looks_like_columns(lines: list[str]) -> bool:
    """A word and then a tab or a number on every line, but no tags that we know."""
    return all(re.match(r"\S+(\t\S+| \d\d?)\s*$", line) for line in lines)


def _mostly_rows(lines: list[str], width: int, tagged: int) -> bool:
    fitting = sum(len(conll.split_line(line)) == width for line in lines)
    return tagged * 4 >= len(lines) and fitting * 2 >= len(lines)
