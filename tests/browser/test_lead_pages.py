import pytest
from playwright.sync_api import expect

from annotator.models import Project
from annotator.services import jobs, scans
from tests.factories import PASSWORD, make_member, make_project
from tests.queues import labels_of, make_queue

TRAIN = ["ring [Zoom](ORG) now", "😀 I use [Zoom](PROD) Rooms <b>daily</b>", "[Zoom](ORG) rang"]


@pytest.fixture
def project(page, live_server, transactional_db):
    """With its lead signed in. Any script error or blocked style fails the test."""
    project = make_project(train=TRAIN, test=["hello"])
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(live_server.url)
    sign_in(page, make_member(project, "lead").username, PASSWORD)
    yield project
    assert not errors


def sign_in(page, name, password):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Projects", exact=True)).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_a_lead_sets_up_a_project_that_a_new_annotator_can_open(page, project):
    follow(page, "New project")
    page.get_by_label("Name", exact=True).fill("Support calls")
    press(page, "Create the project")
    follow(page, "Settings")
    page.get_by_label("Entity types").fill("PER\nORG")
    page.get_by_label("Guidelines").fill("Titles are no part of a name.")
    press(page, "Save")
    follow(page, "Members")
    page.get_by_label("User name").fill("newcomer")
    press(page, "Add")
    password = page.locator(".secret").inner_text()
    created = Project.objects.get(slug="support-calls")
    assert created.entity_types == ["PER", "ORG"]

    press(page, "Sign out")
    sign_in(page, "newcomer", password)
    follow(page, "Support calls")
    expect(page.get_by_text("Nothing to review yet")).to_be_visible()
    page.get_by_role("button", name="Guidelines").click()
    expect(page.get_by_text("Titles are no part of a name.")).to_be_visible()


def test_a_lead_follows_an_inconsistent_phrase_then_edits_and_reverts(page, project, live_server):
    page.goto(f"{live_server.url}/projects/calls/browse/")
    follow(page, "Inconsistent phrases")
    follow(page, "PROD 1")
    follow(page, "Open utterance 1")
    page.locator("#editor .span").click()
    for key in ("2", "r", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("The labels are saved.")).to_be_visible()
    assert labels_of(project, 1) == "😀 I use [Zoom Rooms](ORG) <b>daily</b>"
    expect(page.locator("main b")).to_have_count(0)
    press(page, "Revert to this")
    expect(page.get_by_text("The earlier labels are back.")).to_be_visible()
    assert labels_of(project, 1) == TRAIN[1]


def test_a_lead_mends_a_phrase_from_its_list(page, project, live_server):
    page.goto(f"{live_server.url}/projects/calls/browse/phrases/")
    follow(page, "PROD 1")
    press(page, "Mend them")
    expect(page.get_by_text("Mended 1 utterance.")).to_be_visible()
    assert labels_of(project, 1) == TRAIN[1].replace("PROD", "ORG")


def test_the_dashboard_follows_a_job_by_itself_and_keeps_the_focus(page, project, live_server):
    job = scans.launch(project).jobs.get()
    page.goto(f"{live_server.url}/projects/calls/")
    cancel = page.get_by_role("button", name="Cancel")
    cancel.focus()
    project.jobs.update(state="running", step="Halfway")
    expect(page.get_by_text("Scan: Halfway")).to_be_visible()
    expect(cancel).to_be_focused()
    jobs.cancel(job)
    expect(page.get_by_role("button", name="Scan for errors")).to_be_visible()


def test_what_cannot_be_undone_is_asked_first(page, project, live_server):
    make_member(project, name="ann")
    page.goto(f"{live_server.url}/projects/calls/settings/members/")
    for answer, members in [("dismiss", 2), ("accept", 1)]:
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        press(page, "Remove ann")
        expect(page.get_by_role("button", name="Remove")).to_have_count(members)
        assert project.memberships.count() == members


def test_an_audit_goes_from_the_progress_page_to_the_desk_and_back(page, project, live_server):
    make_queue(project)
    page.goto(f"{live_server.url}/projects/calls/progress/")
    page.get_by_label("Sample size").fill("1")
    press(page, "Start an audit")
    follow(page, "Review the audit")
    page.locator("#item[data-ready]").wait_for()
    with page.expect_response("**/verdict/"):
        page.keyboard.press("Enter")
    follow(page, "Progress")
    expect(page.get_by_text("0 of 1 were wrong")).to_be_visible()
    press(page, "Start the check")
    follow(page, "Review the test split")
    expect(page.locator("#editor")).to_have_text("hello")
