"""JSON files: finds the shape of each record, and keeps the file's style of JSON."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from mlcore.corpus.decoding import FileError, read_blocks
from mlcore.corpus.formats import label_studio, span_records, token_records
from mlcore.corpus.formats.fields import Record
from mlcore.corpus.formats.reading import Layout, Reading
from mlcore.corpus.formats.tagged import learn_tags
from mlcore.corpus.json_stream import read_json_values
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

_SAMPLE_RECORDS = _SAMPLE_TAGS = 500
_WRITERS: dict[str, Callable[[Utterance, Layout], Record]] = {
    "huggingface": token_records.write_record,
    "label-studio": label_studio.write_record,
}


def read(reading: Reading) -> Iterator[Utterance]:
    _learn_layout(reading)
    previous_id = ""
    values = read_json_values(reading.path, reading.encoding, reading.problem, reading.progress)
    for line, value in values:
        try:
            utterance = _read_record(reading, _as_record(value))
        except InputError as error:
            reading.problem(line, error)
        else:
            if span_records.ANNOTATION_ID in utterance.extra and utterance.id == previous_id != "":
                cause = "the task has several annotations; export it as JSON, not JSON-MIN"
                reading.problem(line, cause)
            utterance.line, previous_id = line, utterance.id
            yield utterance


def _as_record(value: object) -> Record | None:
    match value:
        case dict():
            return value
        case [str(text), dict(labels)]:  # spaCy's training examples.
            return {"text": text, **labels}
    return None


def _read_record(reading: Reading, record: Record | None) -> Utterance:
    if record is None:
        raise InputError('a record must be an object, such as {"text": "...", "spans": []}')
    if label_studio.is_task(record):
        return label_studio.read_record(reading, record)
    if keys := token_records.find_keys(record, reading.options):
        return token_records.read_record(reading, record, *keys)
    return span_records.read_record(reading, record)


def _learn_layout(reading: Reading) -> None:
    layout = reading.layout
    head = reading.first_block().lstrip()
    layout.offsets = reading.options.offsets
    layout.array = head.startswith("[")
    indented = re.match(r"(?:\[\n( *)\{|\{)\n( +)", head)
    layout.indent = len(indented[2]) - len(indented[1] or "") if indented else None
    layout.compact = bool(re.match(r'[\[\s]*\{\s*"[^"]*":\S', head))
    blocks = read_blocks(reading.path, reading.encoding)
    telling = (block for block in blocks if "\\u" in block or not block.isascii())
    layout.ascii = next(map(str.isascii, telling), False)
    shapes: Counter[str] = Counter()
    tags = []
    seen_keys: set[str] = set()
    # Problems are reported when the file is read in earnest.
    with suppress(FileError):
        for _, value in islice(read_json_values(reading.path, reading.encoding), _SAMPLE_RECORDS):
            record = _as_record(value) or {}
            seen_keys.update(record)
            if label_studio.is_task(record):
                shapes["label-studio"] += 1
            elif keys := token_records.find_keys(record, reading.options):
                shapes["huggingface"] += 1
                tags.append(token_records.tags_of(record, keys[1])[:_SAMPLE_TAGS])
            elif shape := span_records.find_tool(record):
                shapes[shape] += 1
    wanted = reading.options.tag_column
    if wanted and seen_keys and wanted not in seen_keys:
        raise FileError(reading.name, f"none of the first records has the key {wanted!r}")
    learn_tags(reading, tags)
    layout.format = max(shapes, key=shapes.__getitem__, default="json" if layout.array else "jsonl")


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
