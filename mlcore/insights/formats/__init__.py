"""Reading calls. A new format is one module and one line of `_reader_for`."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from mlcore.corpus.decoding import FileError, read_lines
from mlcore.insights.calls import Call
from mlcore.insights.formats import records, subtitles, table, transcript

SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt", ".vtt", ".srt")
# The calls of a file are held in memory.
MAX_CHARACTERS = 100_000_000

# Takes the path, the name for a call that has none, and the encoding.
Reader = Callable[[Path, str, str], Iterable[Call]]


def read_calls(path: Path, encoding: str = "", *, name: str = "") -> list[Call]:
    """The calls of a file, or of a folder's files. `name` stands for the path, for an upload."""
    files = sorted(p for p in path.iterdir() if _is_call_file(p)) if path.is_dir() else [path]
    calls, characters = [], 0
    for file in files:
        known_as = Path(name) if name else file
        try:
            for call in _reader_for(file, known_as, encoding)(file, known_as.stem, encoding):
                calls.append(call)
                characters += call.characters
                if characters > MAX_CHARACTERS:
                    raise FileError(file, f"over {MAX_CHARACTERS:,} characters of talk; split it")
        except FileError as error:
            raise FileError(known_as, error.cause, error.line) from None
    if not calls:
        raise FileError(name or path, f"holds no calls; Tagmend reads {', '.join(SUFFIXES)}")
    return calls


def _is_call_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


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
