from collections import Counter

from mlcore.corpus.deliveries import NEW, Fingerprints, Matching, respellings

FIRST, SECOND, THIRD = "please ring Zoë today", "my router is broken", "thanks for calling us"


def fingerprints(*rows):
    found = Fingerprints()
    for row in rows:
        found.add(*((row, "", "") if isinstance(row, str) else row))
    return found


def matches(known, delivered, **options):
    return list(Matching(fingerprints(*known), fingerprints(*delivered), **options).matches)


def test_ids_decide_where_both_sides_have_them():
    known = [(FIRST, "a", ""), (SECOND, "b", "")]
    assert matches(known, [(SECOND, "b", ""), (FIRST, "c", "")]) == [1, NEW]


def test_a_known_id_with_another_text_is_a_clash_unless_ids_are_ignored():
    known, delivered = fingerprints((FIRST, "1", "")), fingerprints((SECOND, "1", ""))
    assert Matching(known, delivered).clashes == [0]
    assert Matching(known, delivered, use_ids=False).clashes == []


def test_ids_may_start_anew_in_each_call():
    assert matches([("hello", "1", "a")], [("hello", "1", "b"), ("hello", "1", "a")]) == [NEW, 0]


def test_without_ids_a_grown_or_shuffled_file_is_recognised_copy_by_copy():
    known = ["okay", FIRST, "okay", SECOND]
    assert matches(known, [SECOND, "okay", THIRD, FIRST, "okay", "okay"]) == [3, 0, NEW, 1, 2, NEW]


def test_an_okay_in_other_data_is_another_utterance():
    assert matches(["okay", FIRST], ["okay", SECOND]) == [NEW, NEW]


def test_calls_without_names_are_recognised_by_their_whole_text():
    known = [(THIRD, "", "doc-1"), ("bye", "", "doc-1")]
    delivered = [
        (THIRD, "", "doc-1"),
        ("no", "", "doc-1"),
        (THIRD, "", "doc-2"),
        ("bye", "", "doc-2"),
    ]
    assert matches(known, delivered) == [NEW, NEW, 0, 1]


def test_a_file_under_one_document_mark_is_recognised_when_grown_or_in_part():
    first, second, third = ((text, "", "doc-1") for text in (FIRST, SECOND, THIRD))
    assert matches([first, second], [first, third, second]) == [0, NEW, 1]
    assert matches([first, second], [second]) == [1]
    assert matches([first, second], [first, third]) == [NEW, NEW]


def test_shuffled_calls_are_recognised_when_they_come_back_through_conll():
    known = [(FIRST, "", "a"), (SECOND, "", "b"), (THIRD, "", "a"), ("bye", "", "a")]
    marks = ["doc-1", "doc-2", "doc-3", "doc-3"]
    delivered = [(text, "", mark) for (text, _, _), mark in zip(known, marks, strict=True)]
    assert matches(known, delivered) == [0, 1, 2, 3]


def test_a_call_with_another_name_is_another_call():
    assert matches([(THIRD, "", "a")], [(THIRD, "", "b")]) == [NEW]


def test_a_type_takes_the_projects_spelling_or_else_the_commonest():
    counts = Counter({"org": 9, "PER": 5, "per": 1, "PER.": 1, "GPE": 1})
    assert respellings(counts, ["ORG"]) == {"org": "ORG", "per": "PER", "PER.": "PER"}
