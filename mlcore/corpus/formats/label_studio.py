"""Label Studio's tasks, as its JSON export and its API give them."""

from typing import Any

from mlcore.corpus.formats.fields import Record, as_name, read_fields, write_fields
from mlcore.corpus.formats.names import find_name
from mlcore.corpus.formats.reading import (
    Layout,
    Reading,
    check_length,
    keep_source,
    source_of,
)
from mlcore.corpus.formats.span_items import read_span, read_span_items
from mlcore.corpus.spans import Span, Spans, checked_spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

# The names of the <Labels> and <Text> tags in Label Studio's template for named entities.
CONTROL_NAMES = {"from_name": "label", "to_name": "text"}


def is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def read_record(reading: Reading, task: Record) -> Utterance:
    data = dict(task["data"])
    text_key = reading.options.text_column or _text_key(data)
    keys, text = list(data), data.pop(text_key, None)
    if not isinstance(text, str):
        raise InputError("cannot tell which field of the task is its text; give --text-column")
    check_length(len(text))
    utterance = Utterance(text, id=as_name(task.get("id")))
    read_fields(utterance, data)
    if annotations := submitted_annotations(task):
        chosen = annotations[-1]
        utterance.spans = read_span_items(reading, text, _span_values(chosen))[0]
        utterance.annotator = annotator_of(chosen) or utterance.annotator
        if any(_outline(other) != _outline(chosen) for other in annotations[:-1]):
            reading.notes["tasks whose annotations differ: the ground truth or newest counts"] += 1
    elif _annotations(task):
        reading.notes["skipped in Label Studio, and so not labelled"] += 1
    source = {"task": task | {"data": None}, "keys": keys, "text_key": text_key}
    keep_source(
        utterance, "label-studio", source | {"spans": list(map(list, utterance.spans or ()))}
    )
    return utterance


def _text_key(data: Record) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str)]
    return find_name("text", texts) or (texts[0] if len(texts) == 1 else "")


def _annotations(task: Record) -> list[Record]:
    annotations = task.get("annotations") or task.get("completions") or []
    if not isinstance(annotations, list) or not all(isinstance(one, dict) for one in annotations):
        raise InputError("the task's annotations are not a list of objects")
    return annotations


def submitted_annotations(task: Record) -> list[Record]:
    """The annotations that are not skips, the one that counts last."""
    return sorted(
        (one for one in _annotations(task) if not (one.get("was_cancelled") or one.get("skipped"))),
        key=lambda one: (
            bool(one.get("ground_truth")),
            str(one.get("updated_at") or one.get("created_at") or ""),
        ),
    )


def annotator_of(annotation: Record) -> str:
    user = annotation.get("completed_by")
    return as_name(user.get("email") or user.get("id") if isinstance(user, dict) else user)


def _is_span(result: Any) -> bool:
    """Other results are choices, relations and comments."""
    value = result.get("value") if isinstance(result, dict) else None
    return isinstance(value, dict) and str(result.get("type", "labels")).lower().endswith("labels")


def _span_values(annotation: Record) -> list[Record]:
    results = annotation.get("result") or []
    if not isinstance(results, list):
        raise InputError("an annotation's result is not a list")
    values = [result["value"] for result in results if _is_span(result)]
    if any("startOffset" in value for value in values):
        raise InputError("the labels are on paragraphs or HTML; only a <Text> tag can be read")
    return values


def _outline(annotation: Record) -> set[str]:
    return {
        f"{value.get('start')} {value.get('end')} {value.get('labels')}"
        for value in _span_values(annotation)
    }


def annotation_spans(text: str, annotation: Record) -> Spans:
    return checked_spans(text, {read_span(text, value) for value in _span_values(annotation)})


def spans_to_results(text: str, spans: Spans, names: Record = CONTROL_NAMES) -> list[Record]:
    return [
        {
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]},
            "id": f"span-{start}",
            **names,
            "type": "labels",
        }
        for start, end, label in spans
    ]


def write_record(utterance: Utterance, layout: Layout) -> Record:
    source = source_of(utterance, "label-studio")
    data = write_fields(utterance, {source.get("text_key", "text"): utterance.text}, None)
    if source:
        data = {key: data[key] for key in source["keys"] if key in data}
    task: Record = source.get("task", {}) | {"data": data}
    if utterance.spans is None:
        return task
    counted = submitted_annotations(task)[-1:]
    if counted and utterance.spans == tuple(Span(*span) for span in source["spans"]):
        return task
    mended = _mended(counted[0] if counted else {}, utterance.text, utterance.spans)
    others = [mended if [one] == counted else one for one in _annotations(task)]
    return task | {"annotations": others if counted else [*others, mended]}


def _mended(annotation: Record, text: str, spans: Spans) -> Record:
    """The annotation with these spans. Results that still hold stay as they were."""
    results, new, names = [], set(spans), CONTROL_NAMES
    for result in annotation.get("result") or []:
        if _is_span(result):
            names = {key: result.get(key, name) for key, name in CONTROL_NAMES.items()}
            span = read_span(text, result["value"])
            if span not in new:
                continue
            new.remove(span)
        results.append(result)
    return annotation | {"result": results + spans_to_results(text, tuple(sorted(new)), names)}
