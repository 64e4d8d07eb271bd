"""JSON records with a text and its spans, as Tagmend, Prodigy and doccano write them."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

from mlcore.corpus.formats.fields import Record, read_fields, write_fields
from mlcore.corpus.formats.names import find_name, find_names
from mlcore.corpus.formats.reading import Layout, Reading, check_length, keep_source, source_of
from mlcore.corpus.formats.span_items import (
    bare_item,
    is_span_item,
    read_span_items,
    write_span_item,
)
from mlcore.corpus.spans import Span, spans_to_dicts
from mlcore.corpus.tokens import locate_words
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

_PLAIN_ITEM = {"start": 0, "end": 0, "label": ""}
# Prodigy's answers for a task that was skipped, or whose labels were turned down.
_NOT_ACCEPTED = ("ignore", "reject")
# In Label Studio's JSON-MIN, which has a record per annotation.
ANNOTATION_ID = "annotation_id"
# With one of these keys, a record that has no entities needs no empty list.
_SAY_LABELLED = {"answer", ANNOTATION_ID}
# Offsets or tags, in JSON that was saved as a string or in a shape that we do not know.
_LABELS = re.compile(r"[\[(]\d+, ?\d+|[\"']start\w*[\"']:|\b[BI]-[A-Z]{2}")


def find_spans_key(record: Record, wanted: str) -> str:
    if wanted:
        return wanted
    keys = find_names("spans", record)
    lists = [key for key in keys if isinstance(record[key], list)]
    for key in lists:
        if record[key] and is_span_item(record[key][0]):
            return key
    # `label` may just as well hold the class of the whole text.
    sure = [key for key in keys if key.casefold() in ("spans", "entities", "ents")]
    return next(iter(sure or [key for key in lists if not record[key]]), "")


def find_tool(record: Record) -> str:
    """Whose shape the record has. Empty for our own."""
    if "_input_hash" in record or record.get("answer") in ("accept", *_NOT_ACCEPTED):
        return "prodigy"
    key = find_spans_key(record, "")
    items = record.get(key)
    plain = not (isinstance(items, list) and items) or _is_plain(items[0])
    return "" if "text" in record and key in ("spans", "") and plain else "doccano"


def read_record(reading: Reading, record: Record) -> Utterance:
    keys = list(record)
    text_key = reading.options.text_column or find_name("text", keys)
    spans_key = find_spans_key(record, reading.options.tag_column)
    text, items = record.pop(text_key, None), record.pop(spans_key, None)
    if not isinstance(text, str):
        if text_key in keys:
            raise InputError(f'"{text_key}" does not hold a text')
        raise InputError('no "text" or "tokens"; if the key has another name, give --text-column')
    check_length(len(text))
    if items is not None and not isinstance(items, list):
        raise InputError(f'"{spans_key}" is not a list of spans')
    if not spans_key:
        _refuse_unknown_labels(record)
        if record.get(ANNOTATION_ID):
            items = []
    utterance = Utterance(text, tokens=_given_tokens(text, record))
    source: dict[str, Any] = {}
    if record.get("answer") in _NOT_ACCEPTED:
        reading.notes["rejected or ignored in Prodigy, and so not labelled"] += 1
        source["unused"] = items
    elif record.get("labelled") is False and not items:
        del record["labelled"]
    elif items is not None or record.get("answer") == "accept":
        utterance.spans, starts = read_span_items(reading, text, items or ())
        if items and (type(items[0]) is not dict or items != spans_to_dicts(utterance.spans)):
            source["items"] = list(zip(starts, items, strict=True))
        if items and not reading.layout.spans_key:
            reading.layout.spans_key, reading.layout.span_item = spans_key, bare_item(items[0])
    if keys != ["text", "spans"]:
        source["keys"] = keys
    if (text_key, spans_key or "spans") != ("text", "spans"):
        source["own_keys"] = [text_key, spans_key or "spans"]
    read_fields(utterance, record)
    keep_source(utterance, "jsonl", source)
    return utterance


def _refuse_unknown_labels(record: Record) -> None:
    """Labels under a key that we do not know would otherwise be left out without a word."""
    for key, value in record.items():
        if key.casefold().startswith(("predict", "suggest")):
            continue
        if _holds_spans(key, value):
            raise InputError(f'"{key}" seems to hold the spans; if so, give --tag-column {key}')
        inner = value.items() if isinstance(value, dict) else ()
        named = find_name("spans", [key]) or find_name("tag", [key])
        if any(_holds_spans(*pair) for pair in inner) or (named and _LABELS.search(str(value))):
            raise InputError(
                f'"{key}" seems to hold labels in a form that cannot be read; give a list of '
                '"spans" with start, end and label, or lists of "tokens" and "tags"'
            )


def _holds_spans(key: str, value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, dict):
        has_place = find_name("start", first) or find_name("spans", [key])
        return bool(has_place and find_name("label", first))
    return isinstance(first, list) and list(map(type, first)) == [int, int, str]


def _given_tokens(text: str, record: Record) -> list[str] | None:
    """Tokens count only if they make up the text. A plain list of them leaves the record."""
    given = record.get("tokens")
    if not isinstance(given, list):
        return None
    words: list[Any] = [token.get("text") if isinstance(token, dict) else token for token in given]
    if not all(isinstance(word, str) for word in words):
        return None
    tokens = list(filter(None, map(str.strip, words)))
    if not make_up(text, tokens):
        return None
    if tokens == given:
        del record["tokens"]
    return tokens


def make_up(text: str, words: list[str]) -> bool:
    """Whether the text is these words in order, with nothing but spaces between them."""
    try:
        locate_words(text, map(str.strip, words))
    except ValueError:
        return False
    return "".join(text.split()) == "".join("".join(words).split())


def write_record(utterance: Utterance, layout: Layout) -> Record:
    """`jsonl` and `json` always have our own keys; the others keep those of the imported file."""
    source = source_of(utterance, "jsonl")
    ours = layout.format not in ("prodigy", "doccano")
    keys = source.get("keys")
    usual = ["text", "label" if layout.format == "doccano" and not keys else "spans"]
    text_key, spans_key = own_keys = source.get("own_keys", usual)
    if ours and own_keys != usual:
        keys = [dict(zip(own_keys, usual, strict=True)).get(key, key) for key in keys or ()]
        text_key, spans_key = usual
    elif not ours and spans_key not in (keys or ()):
        spans_key = layout.spans_key or spans_key
    own: Record = {text_key: utterance.text}
    if utterance.spans is not None:
        pattern = [0, 0, ""] if spans_key.startswith("label") else _PLAIN_ITEM
        if not ours:
            pattern = layout.span_item or pattern
        unit = "" if ours else layout.offsets
        items = _items(utterance, source.get("items", []), pattern, ours, unit)
        if items or ours or not keys or spans_key in keys or not _SAY_LABELLED & {*keys}:
            own[spans_key] = items
        if utterance.extra.get("answer") in _NOT_ACCEPTED:
            own["answer"] = "accept"
    elif ours:
        own |= {"spans": [], "labelled": False}
    elif source.get("unused") is not None:
        own[spans_key] = source["unused"]
    wants_tokens = (ours or "tokens" in (keys or ())) and "tokens" not in utterance.extra
    if wants_tokens and utterance.tokens is not None:
        own["tokens"] = list(utterance.tokens)
    return write_fields(utterance, own, keys)


def _items(
    utterance: Utterance, stored: list[Any], pattern: Any, ours: bool, unit: str
) -> list[Any]:
    """A span that starts where one of the file did keeps that one's other fields."""
    spans = utterance.spans or ()
    kept = {start: item for start, item in stored if not ours or _is_plain(item)}
    if not (kept or unit) and pattern is _PLAIN_ITEM and "tokens" not in utterance.extra:
        return spans_to_dicts(spans)
    if kept:
        pattern = bare_item(next(iter(kept.values())))
    if not ours:
        places = {start: place for place, start in enumerate(kept)}
        spans = tuple(sorted(spans, key=lambda span: places.get(span.start, len(places))))
    items = [
        write_span_item(utterance.text, span, kept.get(span.start, pattern), unit) for span in spans
    ]
    for span, item in zip(spans, items, strict=True):
        if isinstance(item, dict) and (span.start not in kept or "token_start" in item):
            item |= _token_range(utterance.extra.get("tokens"), span)
    return items


def _is_plain(item: Any) -> bool:
    return isinstance(item, dict) and _PLAIN_ITEM.keys() <= item.keys()


def _token_range(tokens: Any, span: Span) -> dict[str, int]:
    """Prodigy also wants the first and the last token of a span."""
    try:
        first = bisect_right(tokens, span.start, key=lambda token: token["end"])
        last = bisect_left(tokens, span.end, key=lambda token: token["start"]) - 1
    except (KeyError, TypeError):
        return {}
    return {"token_start": first, "token_end": last}
