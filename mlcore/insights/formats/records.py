"""JSON: a record per call, a record per turn, or Whisper's output."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlcore.corpus.decoding import FileError
from mlcore.corpus.json_stream import read_json_values
from mlcore.errors import InputError
from mlcore.insights.calls import TURN_LABELS, Call, Turn
from mlcore.insights.formats.fields import find_field
from mlcore.insights.formats.table import rows_to_calls
from mlcore.insights.formats.transcript import rejoin

START = re.compile(r'\[?\s*\{\s*"')
_SHAPE = '{"id": "c1", "turns": [{"speaker": "agent", "text": "..."}]}'


def read(path: Path, name: str, encoding: str) -> Iterator[Call]:
    loose: defaultdict[str, list[Turn]] = defaultdict(list)
    for number, (line, record) in enumerate(read_json_values(path, encoding), 1):
        try:
            if not isinstance(record, dict):
                raise InputError(f"a call is an object such as {_SHAPE}")
            if find_field("turns", record):
                yield _call(record, name if number == 1 else f"{name}-{number}")
            elif find_field("text", record):
                loose[str(_id(record, name))].append(_turn(record))
            else:
                raise InputError(f'found no "turns"; a call looks like {_SHAPE}')
        except InputError as error:
            raise FileError(path, str(error), line) from None
    yield from rows_to_calls(loose, name)


def _get(record: dict[str, Any], meaning: str) -> Any:
    key = find_field(meaning, record)
    return record[key] if key else None


def _id(record: dict[str, Any], default: str) -> str | int:
    value = _get(record, "call")
    if not isinstance(value, str | int | None):
        raise InputError("a call's id must be text or a whole number")
    return default if value is None else value


def _call(record: dict[str, Any], name: str) -> Call:
    items = _get(record, "turns")
    if not isinstance(items, list):
        raise InputError(f"the turns must be a list, as in {_SHAPE}")
    turns = list(map(_turn, items))
    if find_field("turns", record) == "segments":
        turns = rejoin(turns)
    return Call(
        _id(record, name), turns, _texts(record, "keyphrases"), _texts(record, "categories")
    )


def _turn(item: Any) -> Turn:
    if isinstance(item, str):
        return Turn(item.strip())
    if not isinstance(item, dict) or not find_field("text", item):
        raise InputError('each turn needs a "text"')
    text, speaker = _get(item, "text"), _get(item, "speaker")
    if isinstance(text, dict | list | bool) or isinstance(speaker, dict | list):
        raise InputError("a turn's text and speaker must be text")
    gold = {k: item[k] for k in TURN_LABELS if isinstance(item.get(k, ""), bool | None)}
    return Turn(_as_text(text), _as_text(speaker), gold)


def _as_text(value: Any) -> str:
    is_nan = value != value  # how pandas writes an empty cell
    return "" if value is None or is_nan else str(value).strip()


def _texts(record: dict[str, Any], key: str) -> list[str]:
    value = record.get(key)
    return [v for v in (value if isinstance(value, list) else [value]) if v and isinstance(v, str)]
