"""From a key press to the painted next item, in Chromium. One probe serves both products."""

import secrets
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import label_studio_server
from mlcore.corpus.formats.label_studio import spans_to_results

READING_MS = 1000
_TASKS_AT_ONCE = 5000
# The clock starts at the key event's own time stamp. It stops after the first frame in which the
# element holds another text: a timer that is set in an animation frame runs after its painting.
_PROBE = """(selector) => {
    const text = () => document.querySelector(selector)?.textContent;
    const before = text();
    window.waited = new Promise((resolve) => addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        const look = () => text() && text() !== before
            ? setTimeout(() => resolve(performance.now() - event.timeStamp))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, { capture: true }));
}"""


@contextmanager
def new_page(address):
    """It can reach nothing but `address`'s host, as Label Studio's page asks for outside files."""
    host = address.split("/")[2].rpartition(":")[0]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}"],
        )
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(600_000)
        yield page


def time_key(page, key, selector, count):
    page.wait_for_selector(selector)
    waits = []
    for _ in range(count + 1):
        page.wait_for_timeout(READING_MS)
        page.evaluate(_PROBE, selector)
        page.keyboard.press(key)
        waits.append(page.evaluate("window.waited"))
    # The first press warms the page up.
    return waits[1:]


def time_tagmend(url, name, password, count):
    with new_page(url) as page:
        page.goto(url)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        return time_key(page, "Enter", "#item:not([hidden]) .call", count)


def time_label_studio(where, utterances, count):
    """Signs up an account, and makes a project in which each task's labels are a prediction."""
    with ExitStack() as stack:
        address = where.rstrip("/")
        if not where.startswith("http"):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            address = stack.enter_context(label_studio_server.running(where, folder))
        page = stack.enter_context(new_page(address))
        page.goto(f"{address}/user/signup/")
        page.fill("#email", f"{secrets.token_hex(4)}@example.com")
        page.fill("#password", secrets.token_hex(8))
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "signup" not in url)
        project = _create_project(page, address, utterances)
        page.goto(f"{address}/projects/{project}/data?labeling=1")
        return time_key(page, "Control+Enter", ".lsf-htx-richtext", count)


def _create_project(page, address, utterances):
    def post(path, data):
        url = f"{address}/api/{path}"
        return page.request.post(url, data=data, fail_on_status_code=True, timeout=0).json()

    types = sorted({span.label for u in utterances for span in u.spans})
    labels = "".join(f'<Label value="{name}"/>' for name in types)
    config = f'<View><Labels name="label" toName="text">{labels}</Labels><Text name="text" value="$text"/></View>'  # noqa: E501
    settings = {"title": "Timed", "label_config": config, "model_version": "given"}
    project = post("projects/", settings)["id"]
    tasks = [
        {
            "data": {"text": u.text},
            "predictions": [
                {"model_version": "given", "result": spans_to_results(u.text, u.spans)}
            ],
        }
        for u in utterances
    ]
    for start in range(0, len(tasks), _TASKS_AT_ONCE):
        post(f"projects/{project}/import", tasks[start : start + _TASKS_AT_ONCE])
    return project
