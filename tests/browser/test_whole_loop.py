"""Import, scan, review, retrain and report, in Chromium against a real server and worker."""

import json
import re

from playwright.sync_api import expect

from tests.installation import write_calls

SLOW = 180_000


def test_the_whole_loop(install, page, tmp_path):
    app = install()
    write_calls(tmp_path / "train.jsonl", 10, with_errors=True)
    write_calls(tmp_path / "test.jsonl", 3)
    app.run("import", "calls", tmp_path / "train.jsonl")
    password = app.run("adduser", "lead", "--project", "calls", "--role", "lead").strip()
    app.serve()

    page.goto(f"{app.url}/projects/calls/files/")
    page.get_by_label("Username").fill("lead")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "test.jsonl")
    page.get_by_label("Into the split").select_option("test")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported test.jsonl")).to_be_visible(timeout=SLOW)

    page.goto(f"{app.url}/admin/annotator/scan/add/")
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_text("The queue holds 100 utterances")).to_be_visible(timeout=SLOW)

    page.get_by_role("link", name="Open the dashboard").click()
    page.get_by_role("link", name="Start reviewing").click()
    for key in ["a"] * 5 + ["Enter"]:
        page.wait_for_selector("#item[data-ready]")
        page.keyboard.press(key)
    expect(page.locator("#saving")).to_contain_text("All saved", timeout=SLOW)

    expect(page.get_by_text("Round 1 is complete.")).to_be_visible()
    page.get_by_role("link", name="See the dashboard").click()
    overall = page.get_by_role("row", name=re.compile("^Overall"))
    expect(overall).to_contain_text(re.compile("better|worse|within noise"), timeout=SLOW)
    expect(page.get_by_text("with 6.0% reviewed")).to_be_visible()
    report = json.loads(app.run("report", "calls", "--json"))
    for side in ("before", "after"):
        expect(overall).to_contain_text(f"{100 * report[side]['overall']['f1']:.1f}")
    mended = app.run("export", "calls", "--format", "jsonl").splitlines()
    original = (tmp_path / "train.jsonl").read_text().splitlines()
    assert sum(json.loads(a) != json.loads(b) for a, b in zip(mended, original, strict=True)) == 5
    (tmp_path / "lines.txt").write_text("this is maria\n\nbye\n")
    tagged = app.run("predict", "calls", tmp_path / "lines.txt").splitlines()
    assert [json.loads(line)["text"] for line in tagged] == ["this is maria", "", "bye"]
