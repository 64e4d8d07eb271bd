"""Reading calls. A new format is one module and one line of `_reader_for`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlcore.corpus.decoding import FileError, read_lines
from mlcore.insights.calls import Call
from mlcore.insights.formats import records, subtitles, table, transcript
from mlcore.insights.formats.sources import SUFFIXES, Source, sources_in
from mlcore.progress import Progress, silent

# The calls that are read together are held in memory, and so are the rows of one table.
MAX_CHARACTERS = 100_000_000
MAX_BYTES = 300_000_000
_NAMES_SHOWN = 5

# Takes the path, the name for a call that has none, and the encoding.
Reader = Callable[[Path, str, str], Iterable[Call]]


class Reading(NamedTuple):
    calls: list[Call]
    # Files of a folder or an archive that gave no call.
    left_out: list[str]

    @property
    def warning(self) -> str:
        if not self.left_out:
            return ""
        names = ", ".join(self.left_out[:_NAMES_SHOWN])
        if others := self.left_out[_NAMES_SHOWN:]:
            names += f" and {len(others):,} more"
        return f"Left out, as empty or of a kind that Tagmend does not read: {names}."


def read_calls(path: Path, encoding: str = "") -> list[Call]:
    """The calls of a file, a ZIP archive or a folder."""
    return read_named_files([(path, str(path))], encoding).calls


def read_named_files(
    files: Sequence[tuple[Path, str]],
    encoding: str = "",
    progress: Progress = silent,
    scratch: Path | None = None,
) -> Reading:
    """An upload's name stands for its path, in the calls' ids and in errors."""
    calls: list[Call] = []
    left_out: list[str] = []
    characters = 0
    for done, (path, name) in enumerate(files):
        before_file = len(calls)
        for source in sources_in(path, Path(name), scratch):
            before_source = len(calls)
            for call in _read(source, encoding):
                calls.append(call)
                progress((done + source.share) / len(files), f"Read {len(calls):,} calls")
                characters += call.characters
                if characters > MAX_CHARACTERS:
                    raise FileError(name, f"over {MAX_CHARACTERS:,} characters of talk; split it")
            if len(calls) == before_source:
                left_out.append(str(source.known_as))
        if len(calls) == before_file:
            raise FileError(name, f"holds no calls; Tagmend reads {', '.join(SUFFIXES)}")
    return Reading(calls, left_out)


def _read(source: Source, encoding: str) -> Iterator[Call]:
    path, known_as, call_id, _ = source
    if path is None:
        return
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise FileError(known_as, f"over {MAX_BYTES:,} bytes; split it")
    try:
        yield from _reader_for(path, known_as, encoding)(path, call_id, encoding)
    except FileError as error:
        raise FileError(known_as, error.cause, error.line) from None


def _reader_for(path: Path, known_as: Path, encoding: str) -> Reader:
    head = [line.strip() for line in islice(read_lines(path, encoding), 200) if line.strip()]
    suffix = known_as.suffix.lower()
    if suffix in (".json", ".jsonl") or records.START.match("".join(head[:3])):
        return records.read
    if suffix in (".csv", ".tsv"):
        return table.read
    if suffix in (".vtt", ".srt") or any(map(subtitles.TIMING.match, head)):
        return subtitles.read
    return table.read if table.find_header(head[:1]) else transcript.read
