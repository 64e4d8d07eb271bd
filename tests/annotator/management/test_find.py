import csv
import io
import json
from dataclasses import replace

import pytest
from django.core.management import call_command

from mlcore.corpus.formats import write_utterances
from mlcore.corpus.spans import Span
from mlcore.corpus.utterance import Utterance
from mlcore.detect import listing
from mlcore.detect.find import LikelyError, find_errors
from mlcore.detect.settings import FastSettings
from mlcore.errors import InputError
from tests.factories import utterance
from tests.scans import CLEAN
from tests.tiny_model import tiny_bert

PLANTED = utterance("thanks for [calling](ORG) us")
UTTERANCES = [Utterance("not labelled yet"), *CLEAN[:100], PLANTED, *CLEAN[100:]]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_text("".join(write_utterances(UTTERANCES, "jsonl")))
    return path


def test_find_writes_the_likeliest_errors_with_their_lines(file):
    output = file.with_name("errors.json")
    call_command("find", file, model=tiny_bert(), folds=2, limit=7, output=output)
    errors = json.loads(output.read_text())
    assert len(errors) == 7
    (error,) = [error for error in errors if error["text"] == PLANTED.text]
    assert (error["line"], error["position"], error["phrase"]) == (102, 101, "calling")
    assert (error["kind"], error["suggestion"]) == ("spurious", [])


def test_a_notebook_can_pass_utterances():
    settings = FastSettings(model=tiny_bert(), folds=2)
    assert 101 in [e.position for e in find_errors(iter(UTTERANCES), limit=7, settings=settings)]


def test_slips_are_refused_before_the_scan(file):
    for options, cause in [
        ({"types": "LOC"}, "no entity type LOC"),
        ({"limit": "0"}, "limit"),
        ({"output": file}, "would overwrite"),
        ({"output": file / "errors.csv"}, "folder that exists"),
    ]:
        with pytest.raises(InputError, match=cause):
            call_command("find", file, model="no/model", **options)


TEXT = "=cmd in new\x1b[2J\nyork"
ERROR = LikelyError(
    line=12, position=3, chance=0.875, kind="wrong boundary", phrase="=cmd", reason="Why.",
    text=TEXT, suspect=Span(0, 4, "ORG"), spans=(Span(0, 4, "ORG"),),
    suggestion=(Span(0, len(TEXT), "ORG"),),
)  # fmt: skip


def test_the_table_has_a_line_per_error_and_no_control_characters():
    _, row = listing.as_table([ERROR]).splitlines()
    assert row.split("  ")[0] == "12"
    assert "88%" in row
    assert "[=cmd](ORG) in new [2J york  [=cmd in new [2J york](ORG)  Why." in row


def test_a_spreadsheet_shows_the_csv_as_text():
    (row,) = csv.DictReader(io.StringIO(listing.as_csv([replace(ERROR, reason="@a")])))
    assert (row["text"], row["reason"], row["chance"]) == (f"'{TEXT}", "'@a", "0.875")
