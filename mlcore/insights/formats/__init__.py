"""Reading calls. A new format is one module and one line of `_reader_for`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from mlcore.corpus.decoding import FileError, read_lines
from mlcore.insights.calls import Call
from mlcore.insights.formats import archive, records, subtitles, table, transcript
from mlcore.progress import Progress, silent

SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt", ".vtt", ".srt")
# The calls that are read together are held in memory.
MAX_CHARACTERS = 100_000_000

# Takes the path, the name for a call that has none, and the encoding.
Reader = Callable[[Path, str, str], Iterable[Call]]


def read_calls(path: Path, encoding: str = "") -> list[Call]:
    """The calls of a file, a ZIP archive or a folder."""
    return read_named_files([(path, str(path))], encoding)


def read_named_files(
    sources: Sequence[tuple[Path, str]], encoding: str = "", progress: Progress = silent
) -> list[Call]:
    """An upload's name stands for its path, in the calls' ids and in errors."""
    calls: list[Call] = []
    characters = 0
    for number, (path, name) in enumerate(sources):
        before = len(calls)
        for file, known_as in _files_in(path, Path(name)):
            for call in _read(file, known_as, encoding):
                calls.append(call)
                progress(number / len(sources), f"Read {len(calls):,} calls")
                characters += call.characters
                if characters > MAX_CHARACTERS:
                    raise FileError(name, f"over {MAX_CHARACTERS:,} characters of talk; split it")
        if len(calls) == before:
            raise FileError(name, f"holds no calls; Tagmend reads {', '.join(SUFFIXES)}")
    return calls


def _files_in(path: Path, known_as: Path) -> Iterable[tuple[Path, Path]]:
    if path.is_dir():
        return [(file, file) for file in sorted(filter(_is_call_file, path.iterdir()))]
    if known_as.suffix.lower() == ".zip":
        return archive.members(path, known_as, _is_call_file)
    return [(path, known_as)]


def _read(path: Path, known_as: Path, encoding: str) -> Iterator[Call]:
    try:
        yield from _reader_for(path, known_as, encoding)(path, known_as.stem, encoding)
    except FileError as error:
        raise FileError(known_as, error.cause, error.line) from None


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
