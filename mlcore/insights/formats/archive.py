"""The files of a ZIP archive, one at a time."""

import shutil
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile, ZipFile

from mlcore.corpus.decoding import FileError
from mlcore.corpus.limits import MAX_FILE_BYTES


def members(
    path: Path, known_as: Path, is_wanted: Callable[[Path], bool]
) -> Iterator[tuple[Path, Path]]:
    """A copy that lasts until the next one, and its name. No name decides where it is written."""
    try:
        with ZipFile(path) as archive:
            wanted = [member for member in archive.infolist() if is_wanted(Path(member.filename))]
            if sum(member.file_size for member in wanted) > MAX_FILE_BYTES:
                raise FileError(known_as, f"unpacks to over {MAX_FILE_BYTES:,} bytes; split it")
            for member in sorted(wanted, key=lambda member: member.filename):
                with archive.open(member) as source, NamedTemporaryFile() as copy:
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    yield Path(copy.name), Path(f"{known_as}/{member.filename}")
    # The last is raised for a password and for an unknown compression.
    except (BadZipFile, EOFError, OSError, zlib.error, RuntimeError) as error:
        raise FileError(known_as, f"cannot be unpacked ({error})") from None
