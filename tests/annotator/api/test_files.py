import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Change, Job
from annotator.services import attempts, jobs
from annotator.services.keeping.erasure import erase_call
from tasks.attempt import attempt
from tests.factories import api_client, make_member, make_project
from tests.jobs import run_jobs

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


def imported(client, content=CONTENT, **fields):
    started = upload(client, content, **fields)
    assert (started.status_code, started.json()["report"]) == (202, None)
    run_jobs()
    return client.get(started["Location"]).json()


def files_holding(project, text):
    return [p for p in project.folder.rglob("*") if p.is_file() and text in p.read_bytes()]


def test_an_upload_is_reported_and_comes_back_as_a_download(engineer):
    report = imported(engineer, split="test")["report"]
    assert (report["added"], report["format"], report["name"]) == (1, "conll", "mine.conll")
    assert Change.objects.last().author.username == Job.objects.get().options["author"]
    response = engineer.get(EXPORT, {"split": "test"})
    assert response.getvalue() == CONTENT
    assert response["Content-Disposition"] == 'attachment; filename="calls-test-current.conll"'
    assert b'"spans"' in engineer.get(EXPORT, {"split": "test", "format": "jsonl"}).getvalue()


def test_a_dry_run_stores_nothing(engineer):
    assert imported(engineer, dry_run=True)["report"]["added"] == 1
    assert "empty" in engineer.get(EXPORT).json()["detail"]


def test_a_bad_file_is_refused_by_its_own_name_and_line_and_is_not_kept(engineer, project):
    job = imported(engineer, CONTENT + b"oops\n")
    assert (job["state"], job["report"]) == ("failed", None)
    assert job["error"].startswith("mine.conll, line 3:")
    assert not files_holding(project, b"oops")


def test_an_import_that_is_cancelled_at_the_last_moment_shows_nothing_until_retried(engineer):
    upload(engineer)
    job = attempts.claim("test")
    jobs.cancel(job)
    attempt(job)
    assert "empty" in engineer.get(EXPORT).json()["detail"]
    jobs.retry(job)
    run_jobs()
    assert engineer.get(EXPORT).getvalue() == CONTENT


def test_erasing_a_call_removes_the_uploads_that_may_quote_it(engineer, project):
    imported(engineer, b"# document = c1\n" + CONTENT)
    jobs.cancel(Job.objects.get(pk=upload(engineer).json()["id"]))
    assert files_holding(project, CONTENT)
    erase_call(project, "c1", None)
    assert not files_holding(project, CONTENT)


@pytest.mark.parametrize("fields", [{"split": "all"}, {"format": "xml"}])
def test_a_bad_option_is_refused(engineer, fields):
    assert upload(engineer, **fields).status_code == 400


@pytest.mark.parametrize("encoding", ["hex", "../x"])
def test_an_unknown_encoding_is_named(engineer, encoding):
    assert f"{encoding} is not an encoding" in imported(engineer, encoding=encoding)["error"]


def test_annotators_and_strangers_can_neither_upload_nor_download(project):
    annotator = api_client(make_member(project))
    stranger = api_client(make_member(make_project("other"), "lead"))
    assert [upload(annotator).status_code, annotator.get(EXPORT).status_code] == [403, 403]
    assert [upload(stranger).status_code, stranger.get(EXPORT).status_code] == [404, 404]
