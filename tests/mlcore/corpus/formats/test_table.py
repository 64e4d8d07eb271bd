import itertools

import pytest

from mlcore.corpus.spans import Span

CLEAN = (
    "sentence_id,word,pos,tag\n1,Zoë,NNP,B-PER\n1,rang,VBD,O\n2,Elm,NNP,B-ORG\n2,Ltd,NNP,I-ORG\n"
)
ENTITIES = [[("Zoë", "PER")], [("Elm Ltd", "ORG")]]
SPREADSHEET = (
    "Sentence #;Word;Tag\r\nSentence: 1;NA;B-ORG\r\n;said;O\r\n"
    ';";";O\r\n;null;O\r\n;;\r\nSentence: 2;Zoë;B-PER\r\n'
)


def each_line(change):
    return "".join(f"{change(line)}\n" for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("sentence_id,word,pos,tag", "Sentence ID , WORD,Pos,NER Tag"),
        CLEAN.replace("sentence_id,word,pos,tag", "satz,wort,art,label"),
        CLEAN.replace("sentence_id,word,pos,tag", "satz,wort,art,marke"),
        CLEAN.replace("sentence_id", "id"),
        CLEAN.replace("sentence_id", "file").replace("1,", "x.wav,").replace("2,", "y.wav,"),
        CLEAN.replace("sentence_id", "speaker").replace("1,", "agent,").replace("2,", "caller,"),
        CLEAN.replace("2,Elm", "sentence_id,word,pos,tag\n2,Elm"),
        CLEAN.replace("1,rang", "\n1,rang"),
        CLEAN.replace("1,rang", ",,,\n1,rang"),
        CLEAN.replace("VBD,O", "VBD,"),
        CLEAN.replace("1,rang", ",,remark,\n1,rang"),
        CLEAN.split("\n", 1)[1],
        f"Labelled calls,,,\n,,,\n{CLEAN}",
        f"Exported: today\nRows: 4\n\n{CLEAN}",
        f"sep=,\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        CLEAN + ",,,\n,,,\n",
        each_line(lambda line: line + ","),
        each_line(lambda line: ",".join(reversed(line.split(",")))),
        each_line(lambda line: '"' + line.replace(",", '","') + '"'),
        "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(files, content):
    assert files.entities("a.csv", content) == ENTITIES


def test_cells_are_text_whatever_they_look_like(files):
    first, second = files.read("a.csv", SPREADSHEET)
    assert (first.text, first.id, first.spans) == (
        "NA said ; null",
        "Sentence: 1",
        ((0, 2, "ORG"),),
    )
    assert (second.text, second.line) == ("Zoë", 7)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_quote_that_a_script_left_unquoted_swallows_no_rows(files, separator):
    content = 'token,tag\n",O\nZoë,B-PER\n",O\n'.replace(",", separator)
    assert [u.text for u in files.read("a.csv", content)] == ['" Zoë "']


def test_a_quoted_cell_may_hold_a_line_break(files):
    first, second = files.read("a.csv", 'token,tag,note\nZoë,B-PER,"one\ntwo"\n\nhi,O,\n')
    assert (first.extra["note"], second.line) == (["one\ntwo"], 5)


def test_sentence_numbers_may_start_anew_in_each_call(files):
    content = "call_id,sentence,speaker,token,tag\na,1,agent,hi,O\nb,1,caller,hi,O\n"
    assert [(u.document, u.id, u.speaker) for u in files.read("a.csv", content)] == [
        ("a", "1", "agent"),
        ("b", "1", "caller"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        SPREADSHEET.replace(";;\r\n", ""),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        each_line(lambda line: '"' + line.replace(",", '","') + '"'),
        "token,tag\n-,O\n-5,O\n,\nZoë,B-PER\n",
        "token,tag\n-,O\n\nZoë,B-PER\n",
        ",sentence_id,token,tag\n0,1,Zoë,B-PER\n",
        'token\tpos\ttag\n"\t"\tO\n5"\tCD\tO\nZoë\tNNP\tB-PER\n',
    ],
)
def test_a_table_comes_back_byte_for_byte(files, content):
    assert files.rewritten("a.csv", content) == content


def test_only_the_mended_label_differs(files):
    mend = {0: (Span(0, 3, "ORG"),)}
    assert files.rewritten("a.csv", CLEAN, mend) == CLEAN.replace("PER", "ORG")


def test_formulas_stay_text_in_a_spreadsheet_and_come_back_unchanged(files):
    tokens = ["=SUM(A1)", "+cmd", "-x", "@Zoë", "'=1", "'s"]
    written = files.rewritten("a.jsonl", [{"tokens": tokens, "tags": ["O"] * 6}], format="csv")
    cells = [line.split(",")[-2] for line in written.splitlines()[1:]]
    assert cells == ["'=SUM(A1)", "'+cmd", "'-x", "'@Zoë", "''=1", "'s"]
    assert files.read("b.csv", written)[0].tokens == tokens


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("rang", "rang,twice"), "line 3: 5 cells"),
        (CLEAN.replace("I-ORG", "ORG?"), "line 5: 'ORG?' is not a tag"),
        (CLEAN.replace("VBD,O", 'VBD,"O'), "line 3"),
        ("name,age\nZoë,31\n", "--text-column"),
        ("text,label\nring Zoë at noon,positive\n", "one token per row"),
        ("sentence,pos,tag\n1,NNP,B-PER\n", "no column holds tokens"),
        ("call,sentence,speaker,tag\nc1,1,agent,B-PER\n", "no column holds tokens"),
        ("n,token,tag\n1,a,O\n2,b,O\n1,c,O\n2,d,O\n", "n starts anew"),
        (CLEAN.replace("Zoë", ""), "line 2: the token tagged PER is blank"),
        ("token,tag\n", "no utterances"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(files, content, cause):
    assert cause in files.refusal("a.csv", content)


def test_a_quote_whose_part_of_speech_is_a_quote_stays_a_token(files):
    content = 'token\tpos\ttag\n"\t"\tO\nZoë\tNNP\tB-PER\n'
    assert files.read("a.tsv", content)[0].text == '" Zoë'


def test_a_spreadsheets_quoting_is_taken_off_without_a_header_too(files):
    content = '""""\tO\r\nZoë\tB-PER\r\n","\tO\r\n\t\r\nhi\tO\r\n'
    assert [u.text for u in files.read("a.txt", content)] == ['" Zoë ,', "hi"]


def test_tag_numbers_may_have_become_decimals(files):
    content = "token,tag\nZoë,1.0\nrang,0.0\n"
    assert files.entities("a.csv", content, tag_names="O,B-PER") == [[("Zoë", "PER")]]


def test_a_second_column_of_tags_is_named_in_the_notes(files):
    file = files.open("a.csv", "token,label,corrected\nZoë,B-ORG,B-PER\n")
    assert [u.spans for u in file] == [((0, 3, "ORG"),)]
    assert list(file.notes) == ["columns of other tags, kept but not read (corrected)"]


@pytest.mark.parametrize("token", ['"hi"', '""', '"hi"!', 'a"b"'])
def test_quotes_that_a_script_left_bare_between_tabs_stay_with_their_token(files, token):
    content = f"token\ttag\n{token}\tO\nZoë\tB-PER\n"
    assert files.read("a.tsv", content)[0].tokens == [token, "Zoë"]
    assert files.rewritten("a.tsv", content) == content


@pytest.mark.parametrize(
    "content",
    [
        '"token"\t"tag"\n"hi"\t"O"\n"Zoë"\t"B-PER"\n',
        'token\ttag\n"hi"\tO\n"Zoë"\tB-PER\n',
        'token,tag\n"hi",O\nZoë,B-PER\n',
    ],
)
def test_quotes_around_every_token_or_between_commas_are_quoting(files, content):
    assert files.read("a.tsv", content)[0].tokens == ["hi", "Zoë"]


@pytest.mark.parametrize(
    ("cells", "calls"),
    [(["a", "", "", "b"], ["a", "a", "b"]), (["a", "a", "", "b"], ["a", "", "b"])],
)
def test_a_call_goes_on_only_if_it_is_named_on_a_single_row(files, cells, calls):
    content = "call,sentence,token,tag\n{},1,hi,O\n{},1,Zoë,B-PER\n{},2,yes,O\n{},3,no,O\n"
    content = content.format(*cells)
    assert [u.document for u in files.read("a.csv", content)] == calls
    assert files.rewritten("a.csv", content) == content


@pytest.mark.parametrize("format", ["csv", "tsv"])
@pytest.mark.parametrize("text", ["hi", 'say "hi"'])
def test_our_own_table_gives_every_utterance_its_call_again(files, format, text):
    for calls in itertools.product(["", "a", "b"], repeat=3):
        records = [
            {"tokens": text.split(), "tags": ["O"] * len(text.split()), "id": "1", "document": call}
            for call in calls
        ]
        written = files.rewritten("a.jsonl", records, format=format)
        back = files.read(f"b.{format}", written)
        assert [(u.text, u.document) for u in back] == [(text, call) for call in calls]
        assert files.rewritten(f"b.{format}", written) == written
