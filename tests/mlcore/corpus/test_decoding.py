import json

import pytest

from mlcore.corpus.decoding import read_lines
from mlcore.corpus.json_stream import read_json_values
from mlcore.corpus.limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS
from mlcore.errors import InputError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("plain_lines", [0, 300_000])
def test_accents_are_right_wherever_they_first_appear(path, encoding, plain_lines):
    lines = ["plain"] * plain_lines + ["Zoë’s café – 5 €"]
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert list(read_lines(path)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_across_the_end_of_the_sample_does_no_harm(path, encoding):
    lines = ["a"] + ["😀" * 999] * 300
    path.write_bytes("\n".join(lines).encode(encoding))
    assert list(read_lines(path)) == lines


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk", "utf-16-le"])
def test_another_encoding_needs_the_option(path, encoding):
    path.write_bytes("Привет из Москвы\tO".encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding)) == ["Привет из Москвы\tO"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["£5", "€5", "–", "½", "™", "café", "São", "naïve", "“hi”"])
def test_one_odd_character_in_a_short_file_is_read_right(path, encoding, word):
    for text in (word, f"token,tag\n{word},O", f'<meta charset="windows-1252"> {word}'):
        path.write_bytes(f"{text}\n".encode(encoding))
        assert "\n".join(read_lines(path)) == text


@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
@pytest.mark.parametrize("between", [0, 100_000])
def test_files_of_two_encodings_joined_end_to_end_are_refused(path, encodings, between):
    path.write_bytes((b"plain\n" * between).join(map("Zoë\n".encode, encodings)))
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(path))


@pytest.mark.parametrize("indent", [None, 2])
def test_records_keep_their_lines_across_blocks(path, indent):
    records = [{"n": number, "text": "a" * (number % 700)} for number in range(2000)]
    text = "\n\n".join(json.dumps(record, indent=indent) for record in records)
    path.write_text(text)
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line[:1] == "{"]
    assert list(read_json_values(path)) == list(zip(starts, records, strict=True))


def test_a_missing_file_a_folder_and_an_unknown_encoding_are_explained(path):
    with pytest.raises(InputError, match="No such file"):
        list(read_lines(path))
    with pytest.raises(InputError, match="not a regular file"):
        list(read_lines(path.parent))
    path.touch()
    with pytest.raises(InputError, match="not an encoding"):
        list(read_lines(path, "klingon"))


def test_a_file_over_the_limit_is_refused_unread(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over 2 GiB"):
        next(read_lines(path))


@pytest.mark.parametrize("read", [read_lines, read_json_values])
def test_a_record_over_the_limit_is_refused(path, read):
    path.write_text('{}\n{"text": "' + "a" * 3 * MAX_RECORD_CHARACTERS + '"}')
    with pytest.raises(InputError, match=r"line 2: .*over 4,000,000 characters"):
        list(read(path))


def test_an_array_on_one_line_may_be_longer_than_any_record(path):
    path.write_text("[" + ",".join(['{"text": "' + "a" * 10_000 + '"}'] * 1500) + "]")
    assert sum(len(value["text"]) for _, value in read_json_values(path)) == 15_000_000
