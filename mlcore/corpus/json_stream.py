"""JSON records one at a time, from JSON lines, an array or indented objects, in flat memory."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO

import orjson

from mlcore.corpus.decoding import FileError, open_text
from mlcore.corpus.limits import MAX_JSON_DEPTH, MAX_RECORD_CHARACTERS

# Spaces, and the comment lines and code fences that come along when JSON is pasted.
_FILLER = re.compile(r"(?:[\s\ufeff]+|(?://|```).*)*+")
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")
_TOO_DEEP = f"nested over {MAX_JSON_DEPTH} levels deep"
# Unlike orjson, this decoder says where a value ends, and reads the NaN that pandas writes.
_decode = json.JSONDecoder().raw_decode


def read_json_values(
    path: Path, encoding: str = "", on_problem: Callable[[int, str], None] | None = None
) -> Iterator[tuple[int, Any]]:
    """Each record with the line that it starts on. The records of an array come one by one.

    With `on_problem`, a broken line of JSON lines is reported there, and reading goes on.
    """
    with open_text(path, encoding) as file:
        window, in_array = _Window(file), False
        while mark := window.next_mark():
            if mark == "," or mark == "[]"[in_array]:
                in_array ^= mark != ","
                window.move_to(window.at + 1)
                continue
            line = window.line
            try:
                yield line, window.value()
            except _BrokenError as error:
                cause, error_line = error.args
                one_line = not in_array and window.skip_one_line_record()
                if not (one_line and on_problem):
                    raise FileError(path, cause, line if one_line else error_line) from None
                on_problem(line, cause)
        if in_array:
            raise FileError(path, "the array is never closed; is the file cut short?", window.line)


class _BrokenError(Exception):
    """Carries the cause and the line."""


class _Window:
    """A stretch of the file that always holds the whole of the next record."""

    def __init__(self, file: TextIO) -> None:
        self.file, self.text, self.at, self.line, self.ended = file, "", 0, 1, False

    def move_to(self, at: int) -> None:
        self.line += self.text.count("\n", self.at, at)
        self.at = at

    def next_mark(self) -> str:
        while True:
            if not self.ended and len(self.text) - self.at <= MAX_RECORD_CHARACTERS:
                block = self.file.read(2 * MAX_RECORD_CHARACTERS)
                self.text, self.at, self.ended = self.text[self.at :] + block, 0, not block
            filler = _FILLER.match(self.text, self.at)
            if not filler or filler.end() == self.at:
                return self.text[self.at : self.at + 1]
            self.move_to(filler.end())

    def value(self) -> Any:
        too_long = f"a record is over {MAX_RECORD_CHARACTERS:,} characters long"
        try:
            value, end = _decode(self.text, self.at)
        except json.JSONDecodeError as error:
            cut_off = error.msg.startswith("Unterminated") and not self.ended
            if cut_off or error.pos - self.at > MAX_RECORD_CHARACTERS:
                raise _BrokenError(too_long, self.line) from None
            line = self.line + self.text.count("\n", self.at, error.pos)
            raise _BrokenError(f"not valid JSON ({error.msg.removesuffix(' at')})", line) from None
        except RecursionError:
            raise _BrokenError(_TOO_DEEP, self.line) from None
        except ValueError:
            raise _BrokenError("holds a number with too many digits", self.line) from None
        if cause := too_long if end - self.at > MAX_RECORD_CHARACTERS else _unstorable(value):
            raise _BrokenError(cause, self.line)
        self.move_to(end)
        return value

    def skip_one_line_record(self) -> bool:
        """Move past this line, unless the next one looks like more of the same record."""
        end = self.text.find("\n", self.at)
        end = len(self.text) if end < 0 and self.ended else end
        if end < 0 or self.text[end : end + 100].strip()[:1] not in ("{", ""):
            return False
        self.move_to(end)
        return True


def _unstorable(value: Any) -> str:
    """Why a database could not hold the value, if so."""
    try:
        dumped = orjson.dumps(value)
    except orjson.JSONEncodeError:
        dumped = b""
    may_be_deep = not dumped or dumped.count(b"[") + dumped.count(b"{") > MAX_JSON_DEPTH
    if may_be_deep and _depth(value) > MAX_JSON_DEPTH:
        return _TOO_DEEP
    if not dumped:
        return "holds half of a surrogate pair, or a whole number of over 64 bits"
    if b"\\u0000" in dumped and _ESCAPED_NUL.search(dumped):
        return "holds a NUL character; remove it"
    return ""


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            inner for item in level for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
