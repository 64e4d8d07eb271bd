import io
import json
import logging
import shutil
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotator.logs import DiscreetFormatter
from mlcore.ner.loading import load_classifier, load_tokenizer
from tests.factories import api_client, make_member, make_project
from tests.jobs import run_jobs

API = "/api/v1/projects/calls/"
MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def api(db, client):
    lead = make_member(make_project(train=[f"ring [{MARKUP}](ORG)", "bye"]), "lead")
    client.force_login(lead)
    return api_client(lead)


def test_text_reaches_a_page_only_as_text_and_the_policy_forbids_inline_script(api, client):
    page = client.get("/projects/calls/browse/")
    assert MARKUP not in page.text
    assert "&lt;script&gt;" in page.text
    policy = page["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_an_upload_comes_back_only_as_an_attachment(api):
    upload = SimpleUploadedFile("page.txt", MARKUP.encode())
    assert api.post(f"{API}import/", {"file": upload, "split": "unlabeled"}).status_code < 300
    run_jobs()
    download = api.get(f"{API}export/", {"split": "unlabeled"})
    assert MARKUP.encode() in download.getvalue()
    assert download["Content-Disposition"].startswith("attachment")
    assert download["X-Content-Type-Options"] == "nosniff"


def test_only_listed_filters_apply(api):
    asked = {"change__author__password__startswith": "x", "ordering": "-position"}
    assert api.get(f"{API}utterances/", asked).json() == api.get(f"{API}utterances/").json()


@pytest.mark.parametrize(
    ("endpoint", "option"), [("scans/", "model"), ("models/", "model"), ("models/", "teacher")]
)
def test_a_request_cannot_name_a_folder_or_a_model_of_its_own(api, endpoint, option, tmp_path):
    for name in (str(tmp_path), "someone/some-model"):
        assert api.post(API + endpoint, {option: name}, format="json").status_code == 400
    assert api.get(f"{API}jobs/").json()["count"] == 0


@pytest.mark.parametrize(
    ("body", "status"),
    [("[" * 100_000, 400), (json.dumps({"text": "a" * 3_000_000}), 413), ("[]", 400)],
    ids=["deep", "large", "not an object"],
)
def test_an_unreasonable_body_is_refused(api, body, status):
    assert api.post(f"{API}scans/", body, content_type="application/json").status_code == status


def test_code_that_comes_with_a_model_is_never_run(tmp_path, tiny_model):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name, auto in (
        ("config", "AutoModelForTokenClassification"),
        ("tokenizer_config", "AutoTokenizer"),
    ):
        file = folder / f"{name}.json"
        target = ["own.Own", "own.Own"] if "Tokenizer" in auto else "own.Own"
        file.write_text(json.dumps(json.loads(file.read_text()) | {"auto_map": {auto: target}}))
    load_classifier(str(folder), ["O"])
    load_tokenizer(str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_logged_exception_shows_where_but_not_what():
    said = "my card number is 4111"
    try:
        raise ValueError(said)
    except ValueError:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "Failed.", (), sys.exc_info())
    logged = DiscreetFormatter().format(record)
    assert "ValueError" in logged
    assert __file__ in logged
    assert "4111" not in logged


def test_the_openapi_schema_is_valid_and_complete(db):
    schema = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "/api/v1/review-items/{id}/verdict/" in schema.getvalue()
