"""The files behind what a user names: one file, a folder, or a ZIP archive."""

import errno
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from lzma import LZMAError
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from mlcore.corpus.decoding import FileError
from mlcore.corpus.limits import MAX_FILE_BYTES

SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt", ".vtt", ".srt")


class Source(NamedTuple):
    # None for a file that is passed over. An archive's copy lasts until the next is asked for.
    path: Path | None
    known_as: Path
    # For a call that has none.
    call_id: str
    # How much of its folder or archive came before it.
    share: float = 0


def sources_in(path: Path, known_as: Path, scratch: Path | None) -> Iterator[Source]:
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if not file.name.startswith("."))
        for done, file in enumerate(files):
            yield Source(file if _is_readable(file) else None, file, file.stem, done / len(files))
    elif known_as.suffix.lower() == ".zip":
        try:
            with ZipFile(path) as archive:
                yield from _members(archive, known_as, scratch)
        # The last is raised for a password and for an unknown compression.
        except (BadZipFile, EOFError, LZMAError, OSError, zlib.error, RuntimeError) as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise FileError(known_as, f"cannot be unpacked ({error})") from None
    else:
        yield Source(path, known_as, known_as.stem)


def _members(archive: ZipFile, known_as: Path, scratch: Path | None) -> Iterator[Source]:
    """No member's name decides where it is written."""
    members = [(Path(info.filename), info) for info in archive.infolist() if not info.is_dir()]
    members = [(name, info) for name, info in members if not name.name.startswith(".")]
    if sum(info.file_size for name, info in members if _is_readable(name)) > MAX_FILE_BYTES:
        raise FileError(known_as, f"unpacks to over {MAX_FILE_BYTES:,} bytes; split it")
    stems = Counter(name.stem for name, _ in members if _is_readable(name))
    for done, (name, info) in enumerate(sorted(members, key=lambda member: member[0])):
        # Recorders often make a folder for each call, with the same file name in all.
        call_id = (name.parent / name.stem).as_posix() if stems[name.stem] > 1 else name.stem
        source = Source(None, Path(f"{known_as}/{name}"), call_id, done / len(members))
        if not _is_readable(name):
            yield source
            continue
        with archive.open(info) as content, NamedTemporaryFile(dir=scratch) as copy:
            shutil.copyfileobj(content, copy)
            copy.flush()
            yield source._replace(path=Path(copy.name))


def _is_readable(name: Path) -> bool:
    return name.suffix.lower() in SUFFIXES
