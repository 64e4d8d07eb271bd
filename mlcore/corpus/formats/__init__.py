"""Reading and writing utterances. A format is one module, and one line in `FORMATS`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mlcore.corpus.decoding import FileError, find_encoding
from mlcore.corpus.formats import conll, records, table, text
from mlcore.corpus.formats.reading import Layout, Options, Reading
from mlcore.corpus.formats.recognise import recognise, refuse_binary
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

__all__ = [
    "FORMATS",
    "CorpusFile",
    "Layout",
    "Options",
    "format_named",
    "merge_layouts",
    "read_utterances",
    "write_utterances",
]


class Format(NamedTuple):
    read: Callable[[Reading], Iterator[Utterance]]
    write: Callable[[Iterable[Utterance], Layout], Iterator[str]]
    suffix: str
    # How to write utterances that came in another format.
    default: Layout


FORMATS = {
    "conll": Format(conll.read, conll.write, ".conll", Layout()),
    "jsonl": Format(records.read, records.write, ".jsonl", Layout()),
    "json": Format(records.read, records.write, ".json", Layout(array=True)),
    "prodigy": Format(records.read, records.write, ".jsonl", Layout()),
    "doccano": Format(records.read, records.write, ".jsonl", Layout()),
    "huggingface": Format(records.read, records.write, ".jsonl", Layout()),
    "label-studio": Format(records.read, records.write, ".json", Layout(array=True)),
    "csv": Format(table.read, table.write, ".csv", replace(table.DEFAULT, separator=",")),
    "tsv": Format(table.read, table.write, ".tsv", table.DEFAULT),
    "text": Format(text.read, text.write, ".txt", Layout()),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"{name!r} is not a format. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


class CorpusFile(Reading):
    """A file's utterances, to iterate over once. Its layout and notes are complete after that."""

    def __iter__(self) -> Iterator[Utterance]:
        found = False
        try:
            refuse_binary(self)
            self.encoding = self.options.encoding or find_encoding(self.path)
            self.layout.format = self.options.format or recognise(self)
            for utterance in format_named(self.layout.format).read(self):
                found = found or bool(utterance.text.strip())
                if not self.problems:
                    yield utterance
        except FileError as error:
            self.problem(error.line, error.cause)
        if not found and not self.problems:
            self.problem(0, "the file holds no utterances with text")
        if self.problems:
            raise InputError("\n".join(self.problems))


def read_utterances(path: Path, options: Options | None = None, *, name: str = "") -> CorpusFile:
    """Streams a file of any format. `name` is what messages call it, if not by its path.

    A bad file raises InputError, with its first problems by line, when the iteration ends.
    """
    return CorpusFile(path, name or str(path), options or Options())


def write_utterances(
    utterances: Iterable[Utterance], format: str, layout: Layout | None = None
) -> Iterator[str]:
    """The file in pieces. It follows `layout` if that is of this format, and else its scheme."""
    chosen = format_named(format)
    if layout is None or layout.format != format:
        scheme = layout.scheme if layout else chosen.default.scheme
        layout = replace(chosen.default, format=format, scheme=scheme)
    elif not layout.tag_column:
        layout = replace(layout, columns=[*layout.columns, "tag"], tag_column="tag")
    return chosen.write(utterances, layout)


def merge_layouts(kept: dict[str, Any], delivered: dict[str, Any]) -> dict[str, Any]:
    """A split keeps the layout of its first file. A later table can add columns to it."""
    if kept.get("format", "text") == "text":
        return delivered or kept
    if all(one.get("format") in ("csv", "tsv") and one["header"] for one in (kept, delivered)):
        present = {
            *kept["columns"],
            *(delivered[f"{one}_column"] for one in ("token", "tag", "sentence")),
        }
        added = [name for name in delivered["columns"] if name not in present]
        return kept | {"columns": kept["columns"] + added}
    return kept
