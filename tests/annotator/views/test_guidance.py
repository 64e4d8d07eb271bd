"""What the pages say to someone who does not know the way."""

import re

import pytest
from django.test import Client
from django.views.defaults import server_error

from annotator.services import jobs, scans
from tests.factories import add_utterances, make_member, make_project
from tests.queues import make_queue


@pytest.fixture
def project(db, client):
    project = make_project()
    client.force_login(make_member(project, "lead"))
    return project


def next_actions(client):
    return re.findall(r'class="[^"]*primary"[^>]*>([^<]+)', client.get("/projects/calls/").text)


def test_the_dashboard_always_stresses_the_one_next_step(client, project):
    assert next_actions(client) == ["Upload a file"]
    add_utterances(project, "train", ["ring [Zoom](ORG)"] * 50)
    assert next_actions(client) == ["Hold out a test split"]
    add_utterances(project, "test", ["hello"])
    assert next_actions(client) == ["Scan for errors"]
    scan = scans.launch(project)
    assert next_actions(client) == []
    jobs.cancel(scan.jobs.get())
    assert next_actions(client) == ["Scan for errors"]
    make_queue(project)
    assert next_actions(client) == ["Start reviewing"]


def test_the_desk_shows_an_annotator_how_far_the_first_scan_is(client, project):
    add_utterances(project, "train", ["ring [Zoom](ORG)"])
    scans.launch(project)
    client.force_login(make_member(project))
    page = client.get("/projects/calls/review/").text
    assert "Scan: Waiting" in page
    assert "Cancel" not in page


@pytest.mark.parametrize(
    ("path", "current"),
    [
        ("", ["Dashboard"]),
        ("browse/flags/", ["Browse", "Flags"]),
        ("settings/", ["Settings", "Project"]),
        ("models/compare/", ["Models"]),
    ],
)
def test_the_open_tab_and_section_are_marked(client, project, path, current):
    page = client.get(f"/projects/calls/{path}").text
    assert re.findall(r'aria-current="page">([^<]+)', page) == current


def test_a_stranger_learns_nothing_from_the_not_found_page(client, project):
    other = make_project("other")
    other.name = "Secret merger"
    other.save()
    response = client.get("/projects/other/")
    assert response.status_code == 404
    assert "Secret merger" not in response.text
    assert "/projects/other/" not in response.text


@pytest.mark.parametrize(
    ("headers", "status", "advice"),
    [({}, 403, "reload the page"), ({"Host": "elsewhere.test"}, 400, "TAGMEND_PUBLIC_URL")],
)
def test_a_refused_request_says_what_to_do(db, headers, status, advice):
    response = Client(enforce_csrf_checks=True).post("/login/", headers=headers)
    assert response.status_code == status
    assert advice in response.text


def test_the_page_for_a_crash_needs_neither_a_user_nor_the_database(rf):
    assert "the server's log" in server_error(rf.get("/")).text


def test_the_admin_has_our_icon(client, project):
    assert "icon.svg" in client.get("/admin/").text
