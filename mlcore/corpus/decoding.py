"""From a file's bytes to its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from mlcore.corpus.limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

# With more candidates, a few accents in English text are taken for Greek or Polish.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
# Almost any bytes decode as Windows-1252. These are a word in another script, or UTF-8.
_NOT_CP1252 = re.compile(rb"[\xc0-\xff]{4}|[^\0-\x7f\xa0]{6}|[\xc2\xc3][\x80-\xbf]|\xe2\x80")
_UNREADABLE = "not all UTF-8, UTF-16 or Windows-1252; save it as UTF-8, or name its --encoding"
_BLOCK = 1 << 16
# Files that were joined end to end have a byte order mark at each joint.
_JOINT = re.compile(r"\n\ufeff(?![ \t])")


class FileError(InputError):
    """A fault of a file as a whole, or one after which it cannot be read on."""

    def __init__(self, path: Path | str, cause: str, line: int = 0) -> None:
        super().__init__(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")
        self.cause, self.line = cause, line


def find_encoding(path: Path) -> str:
    """Judged from where the file stops being plain ASCII."""
    import chardet  # Most commands read no file.

    with _explained(path), path.open("rb") as file:
        blocks = (block for block in iter(partial(file.read, _BLOCK), b"") if not block.isascii())
        sample = next(blocks, b"") + file.read(_BLOCK)
        name = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
        garbled = name == "cp1252" and any(map(_NOT_CP1252.search, chain([sample], blocks)))
        if not name or garbled:
            raise FileError(path, _UNREADABLE)
    return name


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(path, f"the file is over {MAX_FILE_BYTES >> 30} GiB; split it")
        if not path.is_file():
            raise FileError(path, "this is not a regular file")
        yield
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror})") from None
    except UnicodeError:
        raise FileError(path, _UNREADABLE) from None


@contextmanager
def open_text(path: Path, encoding: str = "") -> Iterator[TextIO]:
    """The file's text, with its line ends as they are."""
    with _explained(path):
        try:
            file = path.open(encoding=encoding or find_encoding(path), newline="\n")
        except LookupError:
            raise InputError(f"{encoding} is not an encoding; try utf-8 or cp1252") from None
        with file:
            yield file


def read_blocks(path: Path, encoding: str = "", progress: Progress = silent) -> Iterator[str]:
    """The text in pieces, with line feeds for line ends. Only a very long line is cut."""
    with open_text(path, encoding) as file:
        size, line = path.stat().st_size, 1
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            progress(file.buffer.tell() / size, "Checking the file")
            # Python's csv module, used carelessly on Windows, ends lines in CR CR LF.
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
            if "\0" in block:
                raise FileError(
                    path,
                    "holds a NUL character; if this is text at all, remove it, "
                    "or name its --encoding, such as utf-16-le",
                    line + block.count("\n", 0, block.index("\0")),
                )
            line += block.count("\n")
            yield block


def read_lines(path: Path, encoding: str = "", progress: Progress = silent) -> Iterator[str]:
    """The lines without their line ends."""
    done, rest = 0, ""
    for block in read_blocks(path, encoding, progress):
        lines = _JOINT.sub("\n", f"\n{rest}{block}")[1:].split("\n")
        if len(lines[0]) > MAX_RECORD_CHARACTERS:
            raise FileError(path, f"over {MAX_RECORD_CHARACTERS:,} characters long", done + 1)
        rest = lines.pop()
        done += len(lines)
        yield from lines
    if rest:
        yield rest
