import json

from mlcore.corpus.spans import Span

TEXT = "😀 Ann joined Acme"


def annotation(*spans, **fields):
    results = [
        {
            "value": {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]},
            "id": f"r{start}",
            "from_name": "ner",
            "to_name": "text",
            "type": "labels",
        }
        for start, end, label in spans
    ]
    choice = {"value": {"choices": ["sales"]}, "type": "choices"}
    return {"completed_by": 1, "result": [*results, choice], "was_cancelled": False} | fields


def export(*annotations_per_task):
    tasks = [
        {
            "id": number,
            "annotations": annotations,
            "predictions": [9],
            "data": {"text": TEXT, "n": 1},
        }
        for number, annotations in enumerate(annotations_per_task, 1)
    ]
    return json.dumps(tasks, indent=1, ensure_ascii=False) + "\n"


ANN, ACME = (2, 5, "PER"), (13, 17, "ORG")
MIXED = export(
    [annotation(ANN, ACME)],
    [annotation(ANN, updated_at="2026-02-02"), annotation(ACME, updated_at="2026-01-01")],
    [annotation(ACME, ground_truth=True), annotation(ANN, updated_at="2026-02-02")],
    [annotation(ANN), annotation(was_cancelled=True)],
    [annotation(was_cancelled=True)],
    [],
    [annotation()],
)


def test_the_ground_truth_or_newest_annotation_counts_and_skips_do_not(files):
    file = files.open("a.json", MIXED)
    assert [u.spans for u in file] == [(ANN, ACME), (ANN,), (ACME,), (ANN,), None, None, ()]
    assert sorted(file.notes.values()) == [1, 2]


def test_ids_annotators_and_other_data_are_kept(files):
    first = files.records("a.json", MIXED, format="jsonl")[0]
    assert (first["id"], first["annotator"], first["n"]) == ("1", "1", 1)


def test_an_export_comes_back_as_it_was(files):
    assert files.rewritten("a.json", MIXED) == MIXED


def test_mended_labels_are_the_ones_that_count_on_the_next_import(files):
    mended = (Span(*ANN), Span(13, 17, "PROD"))
    written = files.rewritten("a.json", MIXED, dict.fromkeys(range(7), mended))
    assert [u.spans for u in files.read("b.json", written)] == [mended] * 7
    results = json.loads(written)[0]["annotations"][0]["result"]
    assert [result.get("from_name") for result in results] == ["ner", None, "ner"]


def test_offsets_outside_the_text_are_refused_at_the_tasks_line(files):
    content = export([], [annotation((13, 40, "ORG"))])
    line = content.split("\n").index('  "id": 2,')
    assert files.refusal("a.json", content).startswith(f"a.json, line {line}: the span 13-40")
