from playwright.sync_api import expect

from tests.factories import PASSWORD, make_member, make_project
from tests.jobs import run_jobs

CALL = b"""Agent: Hello.
Ann: I want a refund of the double charge <b>2</b>.
Agent: Thank you, goodbye."""


def test_a_lead_imports_analyses_and_marks_a_call(live_server, page):
    make_member(make_project(), "lead")
    page.goto(f"{live_server}/projects/calls/calls/")
    page.get_by_label("Username").fill("lead")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Files").set_input_files({"name": "c1.txt", "mimeType": "", "buffer": CALL})
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Importing calls")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Imported 1 call.")).to_be_visible()
    page.get_by_label("Categories").fill("billing: a refund of a double charge\npost: parcels")
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("Waiting for a free worker")).to_be_visible()
    run_jobs()

    page.get_by_role("link", name="billing").click()
    page.get_by_role("link", name="c1").click()
    expect(page.locator(".transcript .casual").first).to_have_text("Hello.")
    expect(page.locator(".transcript .intent")).to_contain_text("<b>2</b>")
    expect(page.locator(".transcript mark").last).to_contain_text("double charge")
    useful = page.locator("#intents").get_by_role("button", name="Useful")
    for pressed in ("true", "false", "true"):
        useful.click()
        expect(useful).to_have_attribute("aria-pressed", pressed)
    page.route("**/ratings/", lambda route: route.abort())
    useful.click()
    expect(page.locator("#intents").get_by_text("Not saved")).to_be_visible()
    page.reload()
    expect(useful).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Calls", exact=True).click()
    expect(page.get_by_text("1 of 1 marks say useful")).to_be_visible()
