"""JSON records with tokens and their tags, as Hugging Face data sets hold them."""

import re
from typing import Any

from mlcore.corpus.formats.fields import Record, as_name, read_fields, write_fields
from mlcore.corpus.formats.names import find_name
from mlcore.corpus.formats.reading import Layout, Options, Reading, keep_source, source_of
from mlcore.corpus.formats.span_records import find_spans_key, make_up
from mlcore.corpus.formats.tagged import read_tagged, why_no_tag, write_tagged
from mlcore.corpus.schemes import is_plain_tag
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

_TAG_KEY = re.compile(r"tag|label|entit|(?<![a-z])ner", re.IGNORECASE)


def find_keys(record: Record, options: Options) -> tuple[str, str] | None:
    """The keys of the tokens and of their tags, if the record has this shape."""
    lists = [key for key, value in record.items() if _is_flat_list(value)]
    if options.text_column:
        tokens_key = options.text_column if options.text_column in lists else ""
    else:
        tokens_key = find_name("tokens", lists) or find_name("text", lists)
    if not tokens_key:
        return None
    if options.tag_column:
        return (tokens_key, options.tag_column) if options.tag_column in lists else None
    tags_key = find_name("tag", lists) or next(
        (key for key in reversed(lists) if key != tokens_key and _are_tags(record[key])), ""
    )
    has_text = isinstance(record.get(find_name("text", record)), str)
    if has_text and (not tags_key or find_spans_key(record, "") not in ("", tags_key)):
        return None
    return tokens_key, tags_key


def _is_flat_list(value: Any) -> bool:
    return isinstance(value, list) and not (value and isinstance(value[0], dict | list))


def _are_tags(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, str) and is_plain_tag(value) for value in values)


def tags_of(record: Record, tags_key: str) -> list[str]:
    return [tag.strip() if type(tag) is str else as_name(tag) for tag in record.get(tags_key, ())]


def read_record(reading: Reading, record: Record, tokens_key: str, tags_key: str) -> Utterance:
    source: dict[str, Any] = {"keys": list(record), "own_keys": [tokens_key, tags_key]}
    tags = tags_of(record, tags_key) if tags_key else None
    given = record.pop(tags_key, None)
    if tags and type(given[0]) is int and not reading.layout.tag_names:
        raise InputError(why_no_tag(tags[0]))
    words = [word if type(word) is str else as_name(word) for word in record.pop(tokens_key)]
    if tags is None and record.get(find_spans_key(record, "")):
        raise InputError("spans need a text to count their offsets in, and there are only tokens")
    if tags is None:
        _refuse_unknown_tags(record, len(words))
    elif words and not tags:
        tags = None
    elif len(tags) != len(words):
        raise InputError(f"{len(words)} tokens, but {len(tags)} tags")
    text_key = find_name("text", record)
    text = record.get(text_key)
    if isinstance(text, str) and make_up(text, words):
        source["text_key"] = text_key
        del record[text_key]
    else:
        reading.notes["texts that differ from their tokens, which count"] += isinstance(text, str)
        text = None
    utterance = read_tagged(reading, words, tags, source, text)
    read_fields(utterance, record)
    keep_source(utterance, "huggingface", source)
    return utterance


def _refuse_unknown_tags(record: Record, length: int) -> None:
    for key, value in record.items():
        named = _TAG_KEY.search(key) and not find_name("grammar", [key])
        if named and _is_flat_list(value) and len(value) == length > 0:
            raise InputError(f'"{key}" seems to hold the tags; if so, give --tag-column {key}')


def write_record(utterance: Utterance, layout: Layout) -> Record:
    source = source_of(utterance, "huggingface")
    tokens_key, tags_key = source.get("own_keys", ("tokens", "ner_tags"))
    tagged = write_tagged(utterance, layout, source)
    # Lists with a value per token, such as parts of speech, follow a token that a span has cut.
    own: Record = {tokens_key: list(tagged.words)}
    if utterance.spans is not None:
        own[tags_key or "ner_tags"] = [
            int(tag) if layout.tag_names and tag.isdecimal() else tag for tag in tagged.tags
        ]
    if len(tagged.words) != tagged.token_count:
        columns = {key: tagged.column(values) for key, values in utterance.extra.items()}
        own = {key: values for key, values in columns.items() if values} | own
    if (
        "text_key" in source
        or " ".join(filter(None, map(str.strip, tagged.words))) != utterance.text
    ):
        own[source.get("text_key", "text")] = utterance.text
    return write_fields(utterance, own, source.get("keys"))
