"""JSON files: finds the shape of each record, and keeps the file's style of JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from mlcore.corpus.decoding import FileError, open_text
from mlcore.corpus.formats import label_studio, span_records, token_records
from mlcore.corpus.formats.fields import Record
from mlcore.corpus.formats.reading import Layout, Reading
from mlcore.corpus.formats.tagged import learn_tags
from mlcore.corpus.json_stream import read_json_values
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

_SAMPLE_RECORDS = 1000
_WRITERS: dict[str, Callable[[Utterance, Layout], Record]] = {
    "huggingface": token_records.write_record,
    "label-studio": label_studio.write_record,
}


def read(reading: Reading) -> Iterator[Utterance]:
    _learn_layout(reading)
    for line, record in read_json_values(reading.path, reading.encoding, reading.problem):
        try:
            utterance = _read_record(reading, record)
        except InputError as error:
            reading.problem(line, error)
        else:
            utterance.line = line
            yield utterance


def _read_record(reading: Reading, record: object) -> Utterance:
    if not isinstance(record, dict):
        raise InputError('a record must be an object, such as {"text": "...", "spans": []}')
    if label_studio.is_task(record):
        return label_studio.read_record(reading, record)
    if keys := token_records.find_keys(record, reading.options):
        return token_records.read_record(reading, record, *keys)
    return span_records.read_record(reading, record)


def _learn_layout(reading: Reading) -> None:
    layout = reading.layout
    with open_text(reading.path, reading.encoding) as file:
        head = file.read(1 << 18).lstrip("\ufeff \n")
    layout.array = head.startswith("[")
    indented = re.match(r"(?:\[\n( *)\{|\{)\n( +)", head)
    layout.indent = len(indented[2]) - len(indented[1] or "") if indented else None
    layout.compact = bool(re.match(r'[\[\s]*\{\s*"[^"]*":\S', head))
    layout.ascii = head.isascii() and "\\u" in head
    sample: list[Record] = []
    # Problems are reported when the file is read in earnest.
    with suppress(FileError):
        values = read_json_values(reading.path, reading.encoding, lambda line, cause: None)
        for _, record in islice(values, _SAMPLE_RECORDS):
            sample += [record] if isinstance(record, dict) else []
    found = [(record, token_records.find_keys(record, reading.options)) for record in sample]
    learn_tags(reading, [token_records.tags_of(record, keys[1]) for record, keys in found if keys])
    if sample and label_studio.is_task(sample[0]):
        layout.format = "label-studio"
    elif any(keys for _, keys in found):
        layout.format = "huggingface"
    else:
        shapes = (span_records.find_format(record) for record in sample)
        plain = "json" if layout.array else "jsonl"
        layout.format = next((shape for shape in shapes if shape != "jsonl"), plain)


def write(utterances: Iterable[Utterance], layout: Layout) -> Iterator[str]:
    write_record = _WRITERS.get(layout.format, span_records.write_record)
    encode = json.JSONEncoder(
        ensure_ascii=layout.ascii,
        indent=layout.indent if layout.array else None,
        separators=(",", ":") if layout.compact else None,
        check_circular=False,
    ).encode
    records = (encode(write_record(utterance, layout)) for utterance in utterances)
    if not layout.array:
        yield from (f"{record}\n" for record in records)
        return
    gap = "" if layout.compact and layout.indent is None else "\n"
    opening = "["
    for record in records:
        yield opening + (gap + record).replace("\n", "\n" + " " * (layout.indent or 0))
        opening = ","
    yield f"{gap}]\n" if opening == "," else "[]\n"
