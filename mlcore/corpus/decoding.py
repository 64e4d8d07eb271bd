"""From a file's bytes to its text."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from mlcore.corpus.limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS
from mlcore.errors import InputError

# In order of preference. With more candidates, or by the library's own ranking, short files get
# their accents garbled.
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
# Almost any bytes decode as Windows-1252, but other scripts come out as a jumble.
_MAX_CHAOS = 0.6
_BLOCK_BYTES = 1 << 20
# Files that were joined end to end have a byte order mark at each joint.
_JOINT = re.compile(r"\n\ufeff(?![ \t])")


class FileError(InputError):
    """A fault of a file as a whole, or one after which it cannot be read on."""

    def __init__(self, path: Path | str, cause: str, line: int = 0) -> None:
        super().__init__(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")
        self.cause, self.line = cause, line


def find_encoding(path: Path) -> str:
    with _explained(path):
        matches = from_bytes(_sample(path), cp_isolation=_ENCODINGS, threshold=math.inf, steps=1)
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or (best.encoding == "cp1252" and best.chaos > _MAX_CHAOS):
        raise FileError(path, "not UTF-8, UTF-16 or Windows-1252 text; name its --encoding")
    return "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, up to the end of a character."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
        block = next((block for block in blocks if not block.isascii()), b"")
        pairs = takewhile(lambda pair: not pair.isascii(), iter(partial(file.read, 2), b""))
        return block + b"".join(pairs)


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
        raise FileError(
            path,
            "part of the file is in another encoding; save it as UTF-8, or name its --encoding",
        ) from None


@contextmanager
def open_text(path: Path, encoding: str = "", newline: str | None = None) -> Iterator[TextIO]:
    """The file's text, by default with every kind of line end read as a line feed."""
    with _explained(path):
        try:
            file = path.open(encoding=encoding or find_encoding(path), newline=newline)
        except LookupError:
            raise InputError(f"{encoding} is not an encoding; try utf-8 or cp1252") from None
        with file:
            yield file


def read_lines(path: Path, encoding: str = "") -> Iterator[str]:
    """The lines without their line ends."""
    with open_text(path, encoding, newline="") as file:
        done, rest = 0, ""
        while block := file.read(_BLOCK_BYTES):
            while block[-1] == "\r" and block[-3:] != "\r" * 3 and (more := file.read(1)):
                block += more
            # Python's csv module, used carelessly on Windows, ends lines in CR CR LF.
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
            text = _JOINT.sub("\n", f"\n{rest}{block}")[1:]
            lines = text.split("\n")
            if len(lines[0]) > MAX_RECORD_CHARACTERS:
                raise FileError(path, f"over {MAX_RECORD_CHARACTERS:,} characters long", done + 1)
            if "\0" in text:
                raise FileError(
                    path,
                    "holds a NUL character; if this is text at all, remove it, "
                    "or name its --encoding, such as utf-16-le",
                    done + text.count("\n", 0, text.index("\0")) + 1,
                )
            rest = lines.pop()
            done += len(lines)
            yield from lines
        if rest:
            yield rest
