import json

import pytest

from mlcore.corpus.spans import Span

TEXT = "👍🏽 ring Zoë at Elm"
ENTITIES = [[("Zoë", "PER"), ("Elm", "ORG")]]
OURS = {
    "text": TEXT,
    "spans": [{"start": 8, "end": 11, "label": "PER"}, {"start": 15, "end": 18, "label": "ORG"}],
}
DOCCANO = {"id": 7, "text": TEXT, "label": [[15, 18, "ORG"], [8, 11, "PER"]], "Comments": []}
DOCCANO_RELATIONS = {
    "text": TEXT,
    "entities": [
        {"id": 1, "label": "PER", "start_offset": 8, "end_offset": 11},
        {"id": 2, "label": "ORG", "start_offset": 15, "end_offset": 18},
    ],
    "relations": [{"from_id": 1, "to_id": 2, "type": "works at"}],
}
BOUNDS = [(0, 2), (3, 7), (8, 11), (12, 14), (15, 18)]
PRODIGY = {
    "text": TEXT,
    "_input_hash": -5,
    "tokens": [
        {"text": TEXT[a:b], "start": a, "end": b, "id": n} for n, (a, b) in enumerate(BOUNDS)
    ],
    "spans": [
        {"start": 8, "end": 11, "token_start": 2, "token_end": 2, "label": "PER"},
        {"start": 15, "end": 18, "token_start": 4, "token_end": 4, "label": "ORG"},
    ],
    "answer": "accept",
    "_annotator_id": "first",
}
HUGGING_FACE = {
    "id": "0",
    "tokens": TEXT.split(),
    "pos_tags": [1, 2, 3, 4, 3],
    "ner_tags": ["O", "O", "B-PER", "O", "B-ORG"],
}
SHAPES = [OURS, DOCCANO, DOCCANO_RELATIONS, PRODIGY, HUGGING_FACE]
LINE = json.dumps(OURS)


@pytest.mark.parametrize("record", SHAPES)
def test_each_tools_records_are_read_and_come_back_as_they_were(files, record):
    assert files.entities("a.jsonl", [record]) == ENTITIES
    for style in ({}, {"ensure_ascii": False}, {"separators": (",", ":")}):
        line = json.dumps(record, **style) + "\n"
        assert files.rewritten("a.jsonl", line) == line
    array = json.dumps([record, record], indent=2) + "\n"
    assert files.rewritten("a.json", array) == array


@pytest.mark.parametrize("record", SHAPES)
def test_jsonl_always_has_our_own_keys_and_sorted_spans(files, record):
    (written,) = files.records("a.jsonl", [record], format="jsonl")
    assert written["text"] == TEXT
    assert [(s["start"], s["end"], s["label"]) for s in written["spans"]] == [
        (8, 11, "PER"),
        (15, 18, "ORG"),
    ]


@pytest.mark.parametrize("record", SHAPES)
def test_only_the_mended_label_differs(files, record):
    mend = {0: (Span(8, 11, "PER"), Span(15, 18, "GPE"))}
    line = json.dumps(record) + "\n"
    assert files.rewritten("a.jsonl", line, mend) == line.replace("ORG", "GPE")


@pytest.mark.parametrize(
    "content",
    [
        f"[{LINE}]",
        f"[\n{LINE},\n]",
        json.dumps(OURS, indent=4),
        f"// exported today\n\n{LINE}\n \n",
        f"```json\n{LINE}\n```",
        LINE.replace("8,", "8.0,").replace("11,", '"11",'),
        LINE.replace('"PER"', '" ＰＥＲ "'),
        LINE.replace('"text"', '"Text"').replace('"spans"', '"Entities"'),
        LINE.replace('"text"', '"score": NaN, "label": "sales", "text"'),
        LINE.replace("11,", "12,"),
        LINE.encode("utf-16"),
        [{"text": TEXT, "entities": [{"begin": 8, "end": 11, "type": "PER"}, [15, 18, "ORG"]]}],
        [{"text": TEXT, "spans": OURS["spans"] * 2}],
        [{"text": TEXT, "label": [s | {"label": [s["label"]]} for s in OURS["spans"]]}],
        [{"text": TEXT, "tokens": TEXT.split(), "labels": HUGGING_FACE["ner_tags"]}],
        [{"text": TEXT, "tokens": TEXT.split(), "tags": ["sales"], "spans": OURS["spans"]}],
        [{"words": [" ", *TEXT.split()], "tags": ["O", *HUGGING_FACE["ner_tags"]]}],
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
def test_json_as_people_save_it_reads_like_a_clean_file(files, name, content):
    assert files.entities(name, content) == ENTITIES


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("is Northwind's router a RouterMax-5", [(3, 12), (24, 33)]),
        ("RouterMax5000", [(0, 6), (6, 9)]),
        ("我想给北风公司的李明打电话", [(3, 7), (8, 10)]),
        ("first line\r\nthen ring North\twind", [(22, 32)]),
        ("# -DOCSTART- ``` _", [(0, 1), (2, 12), (13, 16)]),
    ],
)
def test_spans_survive_a_trip_through_conll(files, text, spans):
    record = {"text": text, "spans": [[*span, "ORG"] for span in spans]}
    (found,) = files.entities("b.conll", files.rewritten("a.jsonl", [record], format="conll"))
    assert [phrase.replace(" ", "") for phrase, _ in found] == [
        "".join(text[a:b].split()) for a, b in spans
    ]


def test_trimmed_spans_are_counted(files):
    file = files.open("a.jsonl", [{"text": "call Elm today", "spans": [[4, 9, "ORG"]]}])
    assert [u.spans for u in file] == [((5, 8, "ORG"),)]
    assert file.notes == {"spans trimmed of spaces at their edges": 1}


def test_offsets_in_utf16_units_are_converted_when_the_span_names_its_text(files):
    span = {"start": 10, "end": 13, "label": "PER", "text": "Zoë"}
    assert files.entities("a.jsonl", [{"text": TEXT, "spans": [span]}]) == [[("Zoë", "PER")]]


@pytest.mark.parametrize(
    ("text", "span", "unit", "name"),
    [
        (TEXT, [10, 13], "utf-16", "Zoë"),
        (TEXT, [17, 20], "utf-16", "Elm"),
        ("Zoe\u0308 at Elm", [7, 10], "composed", "Elm"),
    ],
)
def test_offsets_that_seem_to_count_otherwise_need_the_option(files, text, span, unit, name):
    records = [{"text": text, "spans": [[*span, "PER"]]}]
    assert f"--offsets {unit}" in files.refusal("a.jsonl", records)
    assert files.entities("a.jsonl", records, offsets=unit) == [[(name, "PER")]]


def test_spacys_training_examples_are_read(files):
    content = json.dumps([[TEXT, {"entities": DOCCANO["label"]}]])
    assert files.entities("a.json", content) == ENTITIES


def test_not_labelled_differs_from_no_entities_and_stays_so(files):
    records = [{"text": "a"}, {"text": "b", "spans": []}, {"text": "c", "spans": None}]
    for format in ("jsonl", "doccano", "huggingface", "conll", "csv", "label-studio"):
        written = files.rewritten("a.jsonl", records, format=format)
        assert files.entities("b", written) == [None, [], None], format


def test_what_prodigy_turned_down_is_not_labelled_but_is_kept(files):
    rejected = PRODIGY | {"answer": "reject"}
    assert files.entities("a.jsonl", [rejected, {"text": "a", "answer": "accept"}]) == [None, []]
    assert files.records("a.jsonl", [rejected]) == [rejected]
    (mended,) = files.records("a.jsonl", [rejected], {0: (Span(3, 11, "PER"),)})
    assert mended["answer"] == "accept"
    assert mended["spans"] == [
        {"start": 3, "end": 11, "label": "PER", "token_start": 1, "token_end": 2}
    ]


def test_numbered_tags_need_their_names_and_stay_numbers(files):
    record = HUGGING_FACE | {"ner_tags": [0, 0, 1, 0, 3]}
    names = "O, B-PER, I-PER, B-ORG, I-ORG"
    assert "--tag-names" in files.refusal("a.jsonl", [record])
    assert files.entities("a.jsonl", [record], tag_names=names) == ENTITIES
    assert files.records("a.jsonl", [record], tag_names=names) == [record]


def test_lists_with_a_value_per_token_follow_a_token_that_is_cut(files):
    (written,) = files.records("a.jsonl", [HUGGING_FACE], {0: (Span(3, 5, "PROD"),)})
    assert written["tokens"][1:3] == ["ri", "ng"]
    assert written["pos_tags"] == [1, 2, 2, 3, 4, 3]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"text": "call Elm", "spans": [[0, 6, "A"], [5, 8, "B"]]}', "overlap"),
        ('{"text": "short", "spans": [[2, 40, "ORG"]]}', "within the text"),
        ('{"text": "short", "spans": [[-2, 4, "ORG"]]}', "within the text"),
        ('{"text": "short", "spans": [[true, 4, "ORG"]]}', "whole numbers"),
        ('{"text": "short", "spans": [[0, 4, 3]]}', "number as its label"),
        ('{"text": "short", "spans": [{"start": 0, "end": 4}]}', "no label"),
        ('{"text": "a b", "spans": [{"start": 0, "end": 1, "label": "A", "text": "b"}]}', "covers"),
        ('{"text": "short", "spans": "none"}', "not a list"),
        ('{"text": "short", "marks": [[0, 4, "ORG"]]}', "--tag-column marks"),
        ('{"text": "short", "label": [[0, 4]]}', "start, end and label"),
        ('{"text": null}', "does not hold a text"),
        ('{"body": "short"}', "--text-column"),
        ('{"tokens": ["a", "b"], "tags": ["O"]}', "2 tokens, but 1 tags"),
        ('{"tokens": ["a"], "spans": [[0, 1, "A"]]}', "only tokens"),
        ('{"text": "a\\u0000"}', "NUL"),
        ('{"text": "\\ud83d"}', "surrogate"),
        ('{"text": "cut', "not valid JSON"),
        ('{"text": "a", "spans": [', "not valid JSON"),
        ("{'text': 'a'}", "not valid JSON"),
        ("17", "must be an object"),
        pytest.param('{"text": "a", "x": ' + "[" * 101 + "]" * 101 + "}", "nested", id="deep"),
        pytest.param('{"x": ' + "[" * 100_000, "nested", id="very deep"),
        pytest.param(json.dumps({"text": "a" * 100_001}), "100,000 characters", id="long"),
    ],
)
def test_each_bad_record_is_listed_by_its_line(files, bad, cause):
    problems = files.refusal("a.jsonl", f"{LINE}\n{bad}\n{LINE}\n{bad}\n").split("\n")
    assert [problem[:15] for problem in problems] == ["a.jsonl, line 2", "a.jsonl, line 4"]
    assert cause in problems[0]


def test_an_array_that_is_cut_short_is_refused(files):
    assert "cut short" in files.refusal("a.json", f"[\n{LINE},\n{LINE}")


def test_plain_text_is_an_unlabelled_utterance_per_line(files):
    utterances = files.read("a.txt", "[noise] hello, this is O\n\n I need a B-52\nthanks\nbye\n")
    assert [(u.text, u.spans, u.line) for u in utterances[:2]] == [
        ("[noise] hello, this is O", None, 1),
        ("I need a B-52", None, 3),
    ]


def test_escaped_accents_stay_escaped_however_late_they_first_appear(files):
    content = (json.dumps({"text": "a" * 10_000, "spans": []}) + "\n") * 30 + LINE + "\n"
    assert files.rewritten("a.jsonl", content) == content
