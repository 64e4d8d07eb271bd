import pytest

from annotator.services import attempts, scans
from tests.factories import PASSWORD, make_member, make_project

ADD_SCAN = "/admin/annotator/scan/add/"


@pytest.fixture
def project(db, client):
    project = make_project(train=["ring [elm](ORG)"])
    client.force_login(make_member(project, "engineer"))
    return project


def test_an_engineer_signs_in_at_the_admin(project, client):
    client.logout()
    form = {"username": "engineer", "password": PASSWORD, "next": "/admin/"}
    assert "Scans" in client.post("/admin/login/", form, follow=True).text


def test_a_scan_is_launched_with_options_and_shows_a_job_per_fold(project, client):
    form = {"project": project.pk, "method": "paper", "folds": 3, "types": "ORG", "epochs": 2}
    page = client.post(ADD_SCAN, form, follow=True).text
    scan = project.scans.get()
    assert (scan.types, scan.settings["epochs"]) == (["ORG"], 2)
    assert scan.settings["model"] == "google-bert/bert-base-cased"
    assert all(f"Fold {fold} of 3" in page for fold in (1, 2, 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"types": "FOOD"}, "FOOD is not among"),
        ({"folds": 1}, "greater than or equal to 2"),
        ({"epochs": 2}, "Only the paper method takes epochs"),
        ({"model": "/some/folder"}, "not one of the available choices"),
    ],
)
def test_bad_options_launch_nothing(project, client, options, cause):
    assert cause in client.post(ADD_SCAN, {"project": project.pk, **options}).text
    assert not project.jobs.exists()


def test_an_engineer_reads_a_failure_retries_and_cancels(project, client):
    url = f"/admin/annotator/scan/{scans.launch(project).pk}/change/"
    attempts.fail(attempts.claim("worker"), "The disk is full.")
    assert "The disk is full." in client.get(url).text
    client.post(url, {"retry": "Retry"})
    assert project.jobs.get().state == "queued"
    client.post(url, {"cancel": "Cancel"})
    assert project.jobs.get().state == "cancelled"


def test_other_projects_are_out_of_sight_and_reach(project, client):
    other = make_project("secret", train=["ring [oak](ORG)"])
    scan = scans.launch(other)
    for name in ("project", "scan", "job"):
        assert "secret" not in client.get(f"/admin/annotator/{name}/").text
    assert client.post(f"/admin/annotator/scan/{scan.pk}/change/").status_code == 404
    client.post("/admin/annotator/trainedmodel/add/", {"project": other.pk})
    assert not other.trained_models.exists()
