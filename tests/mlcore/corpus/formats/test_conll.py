import pytest

from mlcore.corpus.spans import Span

CLEAN = (
    "this\tO\nis\tO\nZoë\tB-PER\nfrom\tO\nNorthwind\tB-ORG\nTraders\tI-ORG\n\nRouterMax\tB-PROD\n"
)
ENTITIES = [[("Zoë", "PER"), ("Northwind Traders", "ORG")], [("RouterMax", "PROD")]]
FOUR_COLUMNS = """-DOCSTART- -X- -X- O

Zoë NNP I-NP I-PER
rang VBD I-VP O
Northwind NNP I-NP I-ORG
Contoso NNP I-NP B-ORG
Ltd NNP I-NP I-ORG


-DOCSTART- -X- -X- O

thanks NNS I-NP O
"""
COMMENTED = (
    "# newdoc id = call-7\n# sent_id = a1\n# speaker = agent\n#\tO\n#1\tB-PROD\n\n#fun\tO\n\n"
)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\t", " "),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\t", "\t\t"),
        CLEAN.replace("\t", " ", 2),
        CLEAN.replace("\n", " \n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.replace("B-", "b-"),
        CLEAN.replace("-", "_"),
        CLEAN.replace("from\tO", "from\t0"),
        CLEAN.replace("\tO", "\t_"),
        CLEAN.replace("Traders\t", "Traders\xa0\t"),
        CLEAN.replace("\t", ","),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\r\n"),
        "token label\n" + CLEAN.replace("\t", " "),
        f"```\n{CLEAN}```\n",
        f"word\ttag\n{CLEAN}",
        f"# exported from our tool\n{CLEAN}",
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode(),
        ("\ufeff" + CLEAN.replace("\n\n", "\n\n\ufeff")).encode(),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.encode("cp1252"),
    ],
)
@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.tsv"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(files, name, content):
    assert files.entities(name, content) == ENTITIES


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER O B-ORG I-ORG I-ORG",
        "I-PER O I-ORG I-ORG I-ORG",
        "PER O ORG ORG ORG",
        "S-PER O B-ORG I-ORG E-ORG",
        "S-PER O B-ORG M-ORG E-ORG",
        "U-PER O B-ORG I-ORG L-ORG",
    ],
)
def test_every_scheme_gives_the_same_spans_and_is_kept(files, tags):
    words = ["Zoë", "at", "Bank", "of", "Elm"]
    content = "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags.split(), strict=True))
    assert files.entities("a.conll", content) == [[("Zoë", "PER"), ("Bank of Elm", "ORG")]]
    mend = {0: (Span(0, 3, "GPE"), Span(7, 18, "ORG"))}
    assert files.rewritten("a.conll", content, mend) == content.replace("PER", "GPE")


def test_iob1_with_four_columns_keeps_neighbours_and_documents_apart(files):
    assert files.entities("a.conll", FOUR_COLUMNS) == [
        [("Zoë", "PER"), ("Northwind", "ORG"), ("Contoso Ltd", "ORG")],
        [],
    ]
    assert [(u.document, u.line) for u in files.read("a.conll", FOUR_COLUMNS)] == [
        ("doc-1", 3),
        ("doc-2", 12),
    ]


@pytest.mark.parametrize(
    ("content", "entities"),
    [
        (
            "the\tO\nBlue\tB-creative-work\nAlbum\tI-creative-work\n",
            [("Blue Album", "creative-work")],
        ),
        ("in\tO\nNew York\tB-Big City\n", [("New York", "Big City")]),
        ("1\tring\tO\n2\tZoë\tB-PER\n", [("Zoë", "PER")]),
        ("O\tring\nB-PER\tZoë\n", [("Zoë", "PER")]),
        ("ring O VB\nZoë B-PER NNP\n", [("Zoë", "PER")]),
        ("ring O B-VP\nZoë B-PER B-NP\n", [("Zoë", "PER")]),
        ("O\tO\nO\tB-PER\nB-52\tB-PROD\n", [("O", "PER"), ("B-52", "PROD")]),
        ("Zoë\tB-PER\n\tI-PER\nLee\tI-PER\n", [("Zoë Lee", "PER")]),
        ("Zoë B-PER\n  O\nLee B-PER\n", [("Zoë", "PER"), ("Lee", "PER")]),
        ("#Elm\tB-GPE\n", [("#Elm", "GPE")]),
        ('"\tO\nZoë\tB-PER\n"\tO\n', [("Zoë", "PER")]),
        ('{\tO\n"\tO\nZoë\tB-PER\n', [("Zoë", "PER")]),
        ("word\tO\ntag\tB-PROD\n", [("tag", "PROD")]),
        ("a\u2028b\tB-PER\nc\x0cd\tO\n", [("a\u2028b", "PER")]),
        ("555\tCD\tO\n12\tCD\tB-PROD\n", [("12", "PROD")]),
        ("Zoë\xa0Lee B-PER\nrang O\n", [("Zoë\xa0Lee", "PER")]),
        ("Zoë\tPER\n", [("Zoë", "PER")]),
    ],
)
def test_tokens_and_tags_are_found_whatever_they_look_like(files, content, entities):
    assert files.entities("a.conll", content) == [entities]


def test_a_first_column_of_sentence_numbers_parts_the_sentences(files):
    content = "1\tring\tO\n1\tZoë\tB-PER\n2\tthank\tO\n2\tyou\tO\n"
    assert files.entities("a.tsv", content) == [[("Zoë", "PER")], []]


def test_comments_give_details_and_a_token_may_start_with_a_hash(files):
    first, second = files.read("a.conll", COMMENTED)
    assert (first.text, first.id, first.speaker, first.document) == (
        "# #1",
        "a1",
        "agent",
        "call-7",
    )
    assert (second.text, second.id, second.document) == ("#fun", "", "call-7")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        FOUR_COLUMNS,
        COMMENTED,
        "a\tB-PER\nb\tO\nc\tI-ORG\nd\tB-ORG\n\n# the end\n",
        "a\tB-PER\n\tO\nb\tO\n\n",
        "-DOCSTART- -X- O\nAnn -X- _ B-PER\n\n",
    ],
)
def test_a_file_comes_back_byte_for_byte(files, content):
    assert files.rewritten("a.conll", content) == content


def test_a_span_inside_a_token_cuts_it_and_repeats_its_columns(files):
    written = files.rewritten("a.conll", "Elm's NNP O\nok UH O\n", {0: (Span(0, 3, "Big Firm"),)})
    assert written == "Elm\tNNP\tB-Big Firm\n's NNP O\nok UH O\n"
    assert files.entities("b.conll", written) == [[("Elm", "Big Firm")]]


def test_neighbours_of_one_type_stay_apart_in_a_scheme_without_prefixes(files):
    mend = {0: (Span(0, 3, "PER"), Span(4, 7, "PER"))}
    written = files.rewritten("a.conll", "Ann\tPER\nBob\tPER\nhi\tO\n", mend)
    assert files.entities("b.conll", written) == [[("Ann", "PER"), ("Bob", "PER")]]


@pytest.mark.parametrize(
    "line", ["Elm", "Elm\tB-", "Elm\tBORG", "Elm\tX-ORG", "Elm\tORG-B", "a\tb\tO", "#Elm", "Elm\t3"]
)
def test_a_malformed_line_refuses_the_file_by_its_number(files, line):
    assert files.refusal("a.conll", f"Zoë\tB-PER\n\nat\tO\n{line}\n").startswith("a.conll, line 4:")


def test_the_first_ten_problems_are_listed(files):
    message = files.refusal("a.conll", "Zoë\tB-PER\nat\t?\n\n" * 30)
    assert [line.split(":")[0] for line in message.split("\n")[:10]] == [
        f"a.conll, line {number}" for number in range(2, 32, 3)
    ]
    assert "not checked" in message


def test_two_columns_of_entity_tags_need_the_option(files):
    content = "1\tBank\tB-ORG\tO\n2\tElm\tI-ORG\tB-GPE\n"
    assert "--tag-column" in files.refusal("a.conll", content)
    assert files.entities("a.conll", content, tag_column="3") == [[("Bank Elm", "ORG")]]


def test_parts_of_speech_are_not_taken_for_entity_types(files):
    content = "".join(f"w{n}\t{tag}\n" for n, tag in enumerate(["NNP", "VBD", "DT", "NN"] * 3))
    assert "--tag-column" in files.refusal("a.conll", content)


def test_tokens_alone_are_not_labelled_and_stay_so(files):
    written = files.rewritten("a.conll", "ring\nZoë\n\nthanks\n")
    assert files.entities("b.conll", written) == [None, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("a\tO\n" * 200_000, "line 1: the utterance is too long", id="rows"),
        pytest.param("a" * 100_001 + "\tO\n", "line 1: an utterance is over 100,000", id="token"),
        pytest.param("a\t" * 1001 + "O\n", "over 1000 columns", id="columns"),
        pytest.param("a\tB-" + "X" * 101, "line 1: an entity type is over 100", id="type"),
        pytest.param("".join(f"a\tB-T{n}\n" for n in range(201)), "200 entity", id="types"),
    ],
)
def test_input_past_a_limit_is_refused(files, content, cause):
    assert cause in files.refusal("a.conll", content)
