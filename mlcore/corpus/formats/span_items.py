"""A span in JSON: an object under any of the usual key names, or a list of start, end and label."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from mlcore.corpus.formats.names import find_name
from mlcore.corpus.formats.reading import Reading
from mlcore.corpus.offsets import UNITS, count_in, likelier_unit, recount
from mlcore.corpus.spans import Span, Spans
from mlcore.errors import InputError

_PARTS = ("start", "end", "label")


def is_span_item(item: Any) -> bool:
    if isinstance(item, dict):
        return bool(find_name("start", item))
    return isinstance(item, list)


def read_span_items(reading: Reading, text: str, items: Sequence[Any]) -> tuple[Spans, list[int]]:
    """The spans, and for each item the start of the span that it became."""
    unit = reading.options.offsets
    spans = [read_span(text, item, unit) for item in items]
    sure = unit or all(map(_phrase, items))
    if not sure and (likelier := likelier_unit(text, spans)):
        raise InputError(
            "the offsets cut words or lie outside the text, and seem to count in another unit; "
            f"give --offsets {likelier}, or --offsets code-points if they are right"
        )
    distinct = list(dict.fromkeys(spans))
    if len(distinct) < len(spans):
        reading.notes["spans that were listed twice and count once"] += len(spans) - len(distinct)
    checked = reading.checked(text, distinct)
    return checked, [end - len(text[start:end].lstrip()) for start, end, _ in spans]


def read_span(text: str, item: Any, unit: str = "") -> Span:
    if isinstance(item, dict):
        start, end, label = (item.get(part, None) for part in _keys(item))
    elif isinstance(item, list) and len(item) >= 3:
        start, end, label = item[:3]
    else:
        raise InputError("a span must hold start, end and label")
    if isinstance(label, list) and len(label) > 1:
        raise InputError(f"the span {start}-{end} has {len(label)} labels, and can have one")
    label = label[0] if isinstance(label, list) and label else label
    if not isinstance(label, str):
        missing = (
            "has a number as its label; use names" if isinstance(label, int) else "has no label"
        )
        raise InputError(f"a span {missing}")
    span = Span(_offset(start), _offset(end), label)
    if phrase := _phrase(item):
        return _matching(text, span, phrase)
    return recount(text, span, unit) if unit else span


def _phrase(item: Any) -> str:
    phrase = item.get("text") if isinstance(item, dict) else ""
    return phrase if isinstance(phrase, str) else ""


def _keys(item: dict[str, Any]) -> Sequence[str]:
    if "start" in item and "end" in item and "label" in item:
        return _PARTS
    return [find_name(part, item) for part in _PARTS]


def _offset(value: Any) -> int:
    if type(value) is int:
        return value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        return int(value)
    raise InputError(f"a span's start and end must be whole numbers, not {str(value)[:40]}")


def _matching(text: str, span: Span, phrase: str) -> Span:
    """A span that says what it covers cannot be shifted unnoticed."""
    start, end, _ = span
    if _same(text[start:end], phrase):
        return span
    for unit in UNITS:
        recounted = recount(text, span, unit)
        if _same(text[recounted.start : recounted.end], phrase):
            return recounted
    raise InputError(
        f"the span {start}-{end} says that it covers {phrase[:40]!r}, "
        f"but the text there is {text[start:end][:40]!r}"
    )


def _same(first: str, second: str) -> bool:
    return first == second or _letters(first) == _letters(second)


def _letters(phrase: str) -> str:
    # Label Studio writes a line break in a span's text as a backslash and an n.
    return "".join(unicodedata.normalize("NFKC", phrase).replace("\\n", "").split()).casefold()


def write_span_item(text: str, span: Span, like: Any, unit: str = "") -> Any:
    """The span in the shape of another item, with that one's other fields."""
    phrase = text[span.start : span.end]
    span = count_in(text, span, unit) if unit else span
    if isinstance(like, list):
        return [*span, *like[3:]]
    start, end, label = _keys(like)
    name = [span.label] if isinstance(like[label], list) else span.label
    item = like | {start: span.start, end: span.end, label: name}
    if isinstance(like.get("text"), str):
        item["text"] = phrase
    return item


def bare_item(item: Any) -> Any:
    """The item without the fields that belong to its own span only, as a pattern for new ones."""
    if isinstance(item, list):
        return [0, 0, ""]
    bare = {key: value for key, value in item.items() if key in (*_keys(item), "text")}
    return write_span_item("", Span(0, 0, ""), bare)
