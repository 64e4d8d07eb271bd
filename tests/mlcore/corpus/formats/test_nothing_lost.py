"""Files whose labels or tokens could be dropped without a word."""

import pytest

from mlcore.corpus.spans import Span

TEXT = "ring Zoë"
ITEM = {"start": 5, "end": 8, "text": "Zoë", "labels": ["PER"]}


@pytest.mark.parametrize("format", ["conll", "csv"])
def test_a_token_that_looks_like_the_document_mark_survives(files, format):
    tokens = ["-DOCSTART-", "\\-DOCSTART-", "Zoë"]
    record = {"tokens": tokens, "tags": ["B-PROD", "O", "B-PER"]}
    [back] = files.read(f"b.{format}", files.rewritten("a.jsonl", [record], format=format))
    assert (back.tokens, back.document) == (tokens, "")
    assert back.spans == ((0, 10, "PROD"), (23, 26, "PER"))


@pytest.mark.parametrize(
    "labels",
    [
        {"annotation": {"entities": [[5, 8, "PER"]]}},
        {"tags": ["O", "B-PER"]},
        {"labels": "O B-PER"},
        {"label": '[[5, 8, "PER"]]'},
        {"label": {"PER": {"Zoë": [[5, 7]]}}},
    ],
)
def test_labels_in_an_unknown_shape_refuse_the_file(files, labels):
    [key] = labels
    assert f'line 1: "{key}" seems to hold' in files.refusal("a.jsonl", [{"text": TEXT, **labels}])


def test_the_class_of_a_whole_text_is_no_entity(files):
    record = {"text": TEXT, "label": "start_of_call", "tags": ["B-side"]}
    assert files.entities("a.jsonl", [record]) == [None]


def test_numbered_tags_under_an_unknown_key_need_the_option(files):
    records = [{"tokens": TEXT.split(), "pos_tags": [4, 2], "fine_tags": [0, 1]}]
    assert "--tag-column fine_tags" in files.refusal("a.jsonl", records)
    options = {"tag_column": "fine_tags", "tag_names": "['O', 'B-PER']"}
    assert files.entities("a.jsonl", records, **options) == [[("Zoë", "PER")]]


def test_a_mistyped_key_is_refused(files):
    records = [{"text": TEXT, "gold": [ITEM]}]
    assert "has the key 'glod'" in files.refusal("a.jsonl", records, tag_column="glod")


def test_an_empty_list_of_tags_means_not_labelled(files):
    assert files.entities("a.jsonl", [{"tokens": ["hi"], "ner_tags": []}]) == [None]


def test_in_json_min_an_annotation_without_labels_has_no_entities(files):
    records = [
        {"text": TEXT, "id": 1, "label": [ITEM], "annotation_id": 1},
        {"text": "Elm", "id": 2, "annotation_id": 2},
    ]
    assert files.entities("a.json", records) == [[("Zoë", "PER")], []]
    assert files.records("a.json", records) == records
    mended = files.records("a.json", records, {1: (Span(0, 3, "ORG"),)})
    assert mended[1]["label"] == [{"start": 0, "end": 3, "text": "Elm", "labels": ["ORG"]}]


def test_json_min_with_two_annotations_of_a_task_is_refused(files):
    records = [{"text": TEXT, "id": 1, "annotation_id": number} for number in (1, 2)]
    assert "line 2: the task has several annotations" in files.refusal("a.json", records)


def test_words_with_numbers_are_not_taken_for_plain_text(files):
    content = "ring 0\nZoë 1\n"
    assert "--format conll" in files.refusal("a.txt", content)
    assert files.entities("a.txt", content, tag_names="O,B-PER") == [[("Zoë", "PER")]]


def test_speech_that_looks_like_tags_or_marks_is_plain_text(files):
    lines = ["my e-mail", "a u-turn", "it says -DOCSTART- here"]
    assert [u.text for u in files.read("a.txt", "\n".join(lines))] == lines


def test_the_first_span_of_a_record_takes_the_shape_of_the_files_others(files):
    item = {"id": 4, "label": "PER", "start_offset": 5, "end_offset": 8}
    records = [{"text": "Elm", "entities": []}, {"text": TEXT, "entities": [item]}]
    first, _ = files.records("a.jsonl", records, {0: (Span(0, 3, "ORG"),)})
    assert first["entities"] == [{"label": "ORG", "start_offset": 0, "end_offset": 3}]


def test_offsets_go_back_to_their_tool_in_its_unit(files):
    records = [{"text": "😀 Zoë", "label": [[3, 6, "PER"]]}]
    assert files.records("a.jsonl", records, offsets="utf-16") == records
    [ours] = files.records("a.jsonl", records, format="jsonl", offsets="utf-16")
    assert ours["spans"] == [{"start": 2, "end": 5, "label": "PER"}]


def test_a_text_that_differs_from_its_tokens_is_counted_and_kept(files):
    records = [{"text": "ring Zoe", "tokens": TEXT.split(), "ner_tags": ["O", "B-PER"]}]
    file = files.open("a.jsonl", records)
    assert [u.text for u in file] == [TEXT]
    assert file.notes == {"texts that differ from their tokens, which count": 1}
    assert files.records("a.jsonl", records) == records
