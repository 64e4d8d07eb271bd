import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from mlcore.errors import InputError
from mlcore.insights.calls import Call, Turn
from mlcore.insights.formats import read_calls, read_named_files
from mlcore.insights.formats.descriptions import read_categories

TURNS = [Turn("Hello, Café Zed.", "Agent"), Turn("I was charged twice at 10:30.", "Ann Lee")]
RECORDS = [{"speaker": turn.speaker, "text": turn.text} for turn in TURNS]
SEGMENTS = [
    {"id": 0, "speaker": "Agent", "text": " Hello, Café Zed."},
    {"id": 1, "speaker": "Ann Lee", "text": " I was charged"},
    {"id": 2, "speaker": "Ann Lee", "text": " twice at 10:30."},
]
FILES = [
    ("x.jsonl", json.dumps({"id": "c1", "turns": RECORDS})),
    ("x.txt", json.dumps([{"id": "c1", "turns": RECORDS}], indent=2)),
    ("x.jsonl", "\n".join(json.dumps({"call_id": "c1"} | record) for record in RECORDS)),
    ("c1.json", json.dumps({"text": "all of it", "segments": SEGMENTS, "language": "en"})),
    (
        "x.csv",
        'id,speaker,text\nc1,Agent,"Hello, Café Zed."\nc1,Ann Lee,I was charged twice at 10:30.',
    ),
    (
        "x.csv",
        "Export\n\nCall ID;Text;Speaker\nc1;Hello, Café Zed.;Agent\n;;\n"
        ";I was charged twice at 10:30.;Ann Lee\n",
    ),
    (
        "x.csv",
        'id,transcript\nc1,"Agent: Hello, Café Zed.\nAnn Lee: I was charged twice at 10:30."',
    ),
    ("c1.txt", "Agent: Hello, Café Zed.\n\nAnn Lee: I was charged\ntwice at 10:30.\n"),
    ("c1.txt", "[00:01] Agent: Hello, Café Zed.\nAnn Lee (00:05): I was charged twice at 10:30."),
    (
        "c1.vtt",
        "WEBVTT\n\nNOTE by hand\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
        "<v Agent>Hello, <i>Caf&eacute;</i> Zed.</v>\n\n00:02.000 --> 00:03.000\n"
        "<v Ann Lee>I was charged\n\n00:03.000 --> 00:04.000\ntwice at 10:30.\n",
    ),
    (
        "c1.srt",
        "1\n00:00:01,000 --> 00:00:02,000\nAgent: Hello, Café Zed.\n2\n"
        "00:00:02,000 --> 00:00:04,000\nAnn Lee: I was charged\ntwice at 10:30.\n",
    ),
]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize(("name", "text"), FILES)
def test_every_format_gives_the_same_call(tmp_path, name, text, encoding, newline):
    (tmp_path / name).write_text(text, encoding, newline=newline)
    assert read_calls(tmp_path / name) == [Call("c1", TURNS)]


def test_a_folder_gives_a_call_per_transcript_and_lines_need_no_speaker(tmp_path):
    (tmp_path / "b.txt").write_text("hello\nthe problem i have is this: no post")
    (tmp_path / "a.txt").write_text("A: hi")
    (tmp_path / "photo.png").write_bytes(b"\0")
    assert read_calls(tmp_path) == [
        Call("a", [Turn("hi", "A")]),
        Call("b", [Turn("hello"), Turn("the problem i have is this: no post")]),
    ]


def test_empty_turns_and_numeric_ids_are_kept(tmp_path):
    (tmp_path / "x.jsonl").write_text('{"id": 7, "turns": [{"text": ""}]}\n{"id": 8, "turns": []}')
    assert read_calls(tmp_path / "x.jsonl") == [Call(7, [Turn("")]), Call(8, [])]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.jsonl", "", "holds no calls"),
        ("x.jsonl", '{"id": 1, "turns": []}\n{"id": 2}', 'line 2: found no "turns"'),
        ("x.jsonl", '{"id": 1, "turns": [{"speaker": "a"}]}', 'needs a "text"'),
        ("x.jsonl", '{"id": 1, "turns": "hi"}', "must be a list"),
        ("x.csv", "a,b\n1,2", "found no header"),
        ("x.csv", "id,text\n1,well, no", "line 2: more cells than columns"),
        ("x.csv", 'id,text\n1,"well\n2,no', "line 2: a quote is not closed"),
        ("x.srt", "hello", "has no cues"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_calls(tmp_path / name)


def test_categories_come_from_files_and_from_folders_of_files(tmp_path):
    (tmp_path / "billing").mkdir()
    for name, text in (
        ("billing/a.txt", "fees"),
        ("billing/b.md", "refunds"),
        ("post.txt", "mail"),
    ):
        (tmp_path / name).write_text(text)
    assert read_categories(tmp_path) == {"billing": ["fees", "refunds"], "post": ["mail"]}


@pytest.mark.parametrize("text", ["{}", '["a", "b"]', '{"a": 3}', '{"": "x"}', "{"])
def test_bad_categories_are_refused(tmp_path, text):
    (tmp_path / "topics.json").write_text(text)
    with pytest.raises(InputError, match=r"topics\.json"):
        read_categories(tmp_path / "topics.json")


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_an_archive_is_read_as_its_files_without_what_a_mac_adds(tmp_path):
    files = {"week/b.txt": "B: bye", "week/a.txt": "A: hi", "week/": "", "notes.pdf": "%PDF"}
    files |= {"__MACOSX/week/._a.txt": b"\0\5\26\7", "../up.txt": "C: so"}
    calls = read_calls(zipped(tmp_path / "calls.ZIP", files))
    assert [(c.id, c.turns[0].text) for c in calls] == [("up", "so"), ("a", "hi"), ("b", "bye")]


def test_a_bad_archive_or_member_is_named(tmp_path, monkeypatch):
    path = zipped(tmp_path / "calls.zip", {"a.txt": "A: hi", "week/b.json": "{"})
    with pytest.raises(InputError, match=r"calls\.zip/week/b\.json"):
        read_calls(path)
    monkeypatch.setattr("mlcore.insights.formats.sources.MAX_FILE_BYTES", 5)
    with pytest.raises(InputError, match="unpacks to over 5 bytes"):
        read_calls(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match=r"calls\.zip.*cannot be unpacked"):
        read_calls(path)


def test_files_that_share_a_name_keep_their_folders_and_the_rest_is_named_as_left_out(tmp_path):
    files = {"mon/call.txt": "A: hi", "tue/call.txt": "B: bye", "tue/call.wav": "", "no.txt": ""}
    reading = read_named_files([(zipped(tmp_path / "0", files), "week.zip")], scratch=tmp_path)
    assert [call.id for call in reading.calls] == ["mon/call", "tue/call"]
    assert reading.warning.endswith("week.zip/no.txt, week.zip/tue/call.wav.")
    assert [path.name for path in tmp_path.iterdir()] == ["0"]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "calls.csv").open("wb") as file:
        file.truncate(300_000_001)
    with pytest.raises(InputError, match="over 300,000,000 bytes"):
        read_calls(tmp_path / "calls.csv")
