"""JSON records one at a time, from JSON lines, an array or indented objects, in flat memory.

The standard library parses each record. ijson would not do: it gives no line numbers, turns half
of a surrogate pair into other text, and needs a gigabyte for 20,000 opening brackets.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import orjson
from more_itertools import mark_ends

from mlcore.corpus.decoding import FileError, read_blocks
from mlcore.corpus.limits import MAX_JSON_DEPTH, MAX_RECORD_CHARACTERS
from mlcore.progress import Progress, silent

# What stands between records, with the comments and code fences that come along when pasted.
FILLER = r"(?:[\s\ufeff,]+|(?://|```).*)*+"
_NEXT = re.compile(FILLER + "(.)")
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")
_TOO_DEEP = f"nested over {MAX_JSON_DEPTH} levels deep"
_TOO_LONG = f"a record is over {MAX_RECORD_CHARACTERS:,} characters long"
# Unlike orjson, this decoder says where a value ends, and reads the NaN that pandas writes.
_decode = json.JSONDecoder().raw_decode


def read_json_values(
    path: Path,
    encoding: str = "",
    on_problem: Callable[[int, str], None] | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[int, Any]]:
    """Each record with the line that it starts on. The records of an array come one by one.

    With `on_problem`, a broken record outside an array is reported there, and reading goes on.
    """
    text, at, line, in_array = "", 0, 1, False
    for _, is_last, block in mark_ends(read_blocks(path, encoding, progress)):
        text, at = text[at:] + block, 0
        while mark := _NEXT.match(text, at):
            line, at = line + text.count("\n", at, mark.start(1)), mark.start(1)
            if mark[1] == "[]"[in_array]:
                in_array, at = not in_array, at + 1
                continue
            value, end, cause = _decoded(text, at)
            if end - at > MAX_RECORD_CHARACTERS:
                raise FileError(path, _TOO_LONG, line)
            if cause and not is_last and len(text) - at <= MAX_RECORD_CHARACTERS:
                break  # The record may go on in the next block.
            if cause := cause or _unstorable(value):
                following = text.find("\n{", at)
                if in_array or not on_problem or following < 0:
                    raise FileError(path, cause, line + text[at:end].rstrip().count("\n"))
                on_problem(line, cause)
                end = following
            else:
                yield line, value
            line, at = line + text.count("\n", at, end), end
        else:
            text, at, line = "", 0, line + text.count("\n", at)
    if in_array:
        raise FileError(path, "the array is never closed; is the file cut short?", line)


def _decoded(text: str, start: int) -> tuple[Any, int, str]:
    """The value and where it ends, or else how far it could be read and why no further."""
    try:
        return *_decode(text, start), ""
    except json.JSONDecodeError as error:
        end = len(text) if error.msg.startswith("Unterminated") else error.pos
        return None, end, f"not valid JSON ({error.msg.removesuffix(' at')})"
    except RecursionError:
        return None, start, _TOO_DEEP
    except ValueError:
        return None, start, "holds a number with too many digits"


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
