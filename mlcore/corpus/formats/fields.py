"""The fields that JSON records of every shape share: id, document, speaker, annotator, the rest."""

from functools import lru_cache
from typing import Any

from mlcore.corpus.formats.names import DETAILS, find_name
from mlcore.corpus.formats.reading import other_fields
from mlcore.corpus.utterance import Utterance

Record = dict[str, Any]


@lru_cache(maxsize=256)
def _detail_keys(keys: tuple[str, ...]) -> dict[str, str]:
    return {detail: key for detail in DETAILS if (key := find_name(detail, keys))}


def as_name(value: Any) -> str:
    """An id as text, with 7.0 the same as 7."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else str(value) if value == value else ""
    return str(value) if isinstance(value, str | int) else ""


def read_fields(utterance: Utterance, fields: Record) -> None:
    """Takes over the fields. A detail that is not text is also kept as it was, for its type."""
    for detail, key in _detail_keys(tuple(fields)).items():
        setattr(utterance, detail, name := as_name(fields[key]))
        if name and name == fields[key]:
            del fields[key]
    utterance.extra = fields


def write_fields(utterance: Utterance, own: Record, keys: list[str] | None) -> Record:
    """The record with `own` fields and all others, in the order of `keys` if those are known."""
    others = other_fields(utterance)
    names = _detail_keys(tuple(keys or others))
    details = {
        names.get(detail, detail): value
        for detail in DETAILS
        if (value := getattr(utterance, detail))
    }
    record = own | details | others | own
    return {key: record[key] for key in keys if key in record} | record if keys else record
