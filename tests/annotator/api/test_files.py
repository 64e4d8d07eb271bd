import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import api_client, make_member, make_project

pytestmark = pytest.mark.django_db
IMPORT, EXPORT = "/api/v1/projects/calls/import/", "/api/v1/projects/calls/export/"
CONTENT = "Zoë\tS-PER\nrang\tO\n".encode()


@pytest.fixture
def project():
    return make_project()


@pytest.fixture
def engineer(project):
    return api_client(make_member(project, "engineer"))


def upload(client, content=CONTENT, **fields):
    return client.post(IMPORT, {"file": SimpleUploadedFile("mine.conll", content), **fields})


def test_an_upload_is_reported_and_comes_back_as_a_download(engineer):
    report = upload(engineer, split="test").json()
    assert (report["added"], report["format"], report["name"]) == (1, "conll", "mine.conll")
    response = engineer.get(EXPORT, {"split": "test"})
    assert response.getvalue() == CONTENT
    assert response["Content-Disposition"] == 'attachment; filename="calls-test-current.conll"'
    assert b'"spans"' in engineer.get(EXPORT, {"split": "test", "format": "jsonl"}).getvalue()


def test_a_dry_run_stores_nothing(engineer):
    assert upload(engineer, dry_run=True).json()["added"] == 1
    assert "empty" in engineer.get(EXPORT).json()["detail"]


def test_a_bad_file_is_refused_by_its_own_name_and_line(engineer):
    response = upload(engineer, CONTENT + b"oops\n")
    assert response.status_code == 400
    assert response.json()["detail"].startswith("mine.conll, line 3:")


@pytest.mark.parametrize(
    "fields", [{"split": "all"}, {"format": "xml"}, {"encoding": "hex"}, {"encoding": "../x"}]
)
def test_a_bad_option_is_refused(engineer, fields):
    assert upload(engineer, **fields).status_code == 400


def test_annotators_and_strangers_can_neither_upload_nor_download(project):
    annotator = api_client(make_member(project))
    stranger = api_client(make_member(make_project("other"), "lead"))
    assert [upload(annotator).status_code, annotator.get(EXPORT).status_code] == [403, 403]
    assert [upload(stranger).status_code, stranger.get(EXPORT).status_code] == [404, 404]
