import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Status, Utterance
from annotator.services import snapshots
from tests.factories import make_member, make_project
from tests.jobs import run_jobs

pytestmark = pytest.mark.django_db
PAGE = "/projects/calls/files/"


@pytest.fixture
def project(client):
    project = make_project(train=["please ring [Northwind](ORG)"])
    client.force_login(make_member(project, "lead"))
    return project


def upload(client, content, **fields):
    address = client.post(PAGE, {"file": SimpleUploadedFile("a.conll", content), **fields}).url
    waiting = client.get(address).content
    assert b'id="outcome" data-live' in waiting
    assert b"a.conll: Waiting" in waiting
    run_jobs()
    ended = client.get(address)
    assert b"data-live" not in ended.content
    return ended


def test_an_upload_shows_its_report_and_a_check_stores_nothing(client, project):
    assert b"would be 1 added" in upload(client, b"Oak\tB-TREE\n", dry_run="true").content
    page = upload(client, b"Oak\tB-TREE\n").content
    assert b"1 added" in page
    assert b"New entity types: TREE" in page
    assert b"train (2 utterances)" in page


def test_a_refusal_shows_the_files_text_as_text_and_keeps_the_options(client, project):
    response = upload(client, b"Oak\tB-ORG\nhi\t<b>\n", encoding="cp1252")
    assert b"a.conll, line 2: &#x27;&lt;b&gt;" in response.content
    assert b'value="cp1252"' in response.content


def test_the_report_lists_the_verdicts_that_a_file_disagrees_with(client, project):
    Utterance.objects.update(status=Status.CONFIRMED)
    page = upload(client, b"please\tO\nring\tO\nNorthwind\tB-PER\n").content
    assert b"<td>Northwind (PER 12-21)</td><td>Northwind (ORG 12-21)</td>" in page


def test_a_snapshot_is_offered_and_downloaded(client, project):
    snapshots.take(project)
    upload(client, b"Oak\tB-ORG\n")
    assert b"Snapshot 1," in client.get(PAGE).content
    asked = {"format": "text", "content": "current"}
    assert client.get(f"{PAGE}download/", asked | {"snapshot": 1}).getvalue().count(b"\n") == 1
    assert client.get(f"{PAGE}download/", asked | {"snapshot": ""}).getvalue().count(b"\n") == 2


def test_annotators_have_no_access(client, project):
    client.force_login(make_member(project))
    assert [client.get(path).status_code for path in (PAGE, f"{PAGE}download/")] == [403, 403]
