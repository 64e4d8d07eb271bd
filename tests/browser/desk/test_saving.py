"""A verdict is never lost or doubled."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.contrib.sessions.models import Session
from django.db import connection

from annotator.models import Queue, Utterance, Verdict
from annotator.services import labels
from tests.factories import PASSWORD, make_member
from tests.queues import labels_of

AS_PROD = "we use [zendesk](PROD) daily"


def judged():
    return list(Verdict.objects.order_by("pk").values_list("item__rank", "annotator__username"))


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector("#desk")


def test_a_double_or_held_key_judges_one_item(desk):
    desk.wait_until_holding(3)
    desk.page.evaluate("""() => {
        const press = () => new KeyboardEvent("keydown", { key: "Enter", bubbles: true });
        document.body.dispatchEvent(press());
        setTimeout(() => document.body.dispatchEvent(press()), 150);
    }""")
    desk.shows("lopez")
    desk.wait_until_ready()
    desk.page.keyboard.down("Enter")
    desk.shows("nothing")
    desk.wait_until_ready()
    desk.page.keyboard.down("Enter")
    desk.wait_until_saved()
    assert judged() == [(0, "ann"), (1, "ann")]


def test_verdicts_given_without_a_connection_are_shown_as_unsaved_and_sent_later(desk):
    desk.wait_until_holding(3)
    desk.page.context.set_offline(True)
    desk.press("a", "Enter")
    desk.shows("2 unsaved", "#saving")
    desk.shows("cannot be reached", "#link")
    assert judged() == []
    desk.page.context.set_offline(False)
    desk.wait_until_saved()
    assert judged() == [(0, "ann"), (1, "ann")]


def test_a_verdict_whose_answer_is_lost_is_not_doubled(desk):
    def drop_the_answer(route):
        route.fetch()
        route.abort()

    desk.page.route("**/verdict/", drop_the_answer, times=1)
    desk.press("a")
    desk.wait_until_saved()
    assert judged() == [(0, "ann")]


def test_an_unsaved_verdict_outlives_a_reload(project, desk):
    desk.page.on("dialog", lambda dialog: dialog.accept())
    desk.page.route("**/verdict/", lambda route: route.abort())
    desk.press("a")
    desk.page.reload()
    desk.shows("1 unsaved", "#saving")
    desk.page.unroute("**/verdict/")
    desk.shows("lopez")
    assert (judged(), labels_of(project, 0)) == ([(0, "ann")], AS_PROD)


def test_after_an_expired_login_a_verdict_waits_for_its_own_annotator(project, desk):
    make_member(project, name="bob")
    Session.objects.all().delete()
    desk.press("a")
    desk.shows("signed out", "#link")

    other_tab = desk.page.context.new_page()
    other_tab.goto(desk.url)
    sign_in(other_tab, "bob")
    desk.page.bring_to_front()
    with desk.page.expect_response(lambda r: "verdict" in r.url and r.status == 403):
        pass
    assert judged() == []

    Session.objects.all().delete()
    desk.page.get_by_role("link", name="Sign in again").click()
    sign_in(desk.page, "ann")
    desk.wait_until_saved()
    assert judged() == [(0, "ann")]


@contextmanager
def web_server(listener):
    """A server process on the tests' database, which ends as in a power cut."""
    database = urlsplit(os.environ["TAGMEND_DATABASE_URL"])
    url = database.scheme and database._replace(path=connection.settings_dict["NAME"]).geturl()
    script = (
        "import socket, waitress; from django.core.wsgi import get_wsgi_application as app;"
        f"waitress.serve(app(), sockets=[socket.socket(fileno={listener.fileno()})])"
    )
    changed = {"DJANGO_SETTINGS_MODULE": "annotator.settings", "TAGMEND_DATABASE_URL": url}
    with listener:
        server = subprocess.Popen(
            [sys.executable, "-c", script], env=os.environ | changed, pass_fds=[listener.fileno()]
        )
    try:
        yield
    finally:
        server.kill()
        server.wait()


def test_verdicts_given_while_the_server_restarts_arrive(queue, desk_of):
    listener = socket.create_server(("127.0.0.1", 0))
    host, port = listener.getsockname()
    with web_server(listener):
        desk = desk_of("ann", address=f"http://{host}:{port}").open()
        desk.press("a")
        desk.wait_until_holding(3)
    desk.press("Enter")
    desk.shows("cannot be reached", "#link")
    with web_server(socket.create_server((host, port))):
        desk.wait_until_saved()
    assert judged() == [(0, "ann"), (1, "ann")]


def test_a_conflict_is_shown_with_both_labellings_and_the_annotator_decides(project, desk):
    desk.wait_until_holding(3)
    changed = {row: [] for row in Utterance.objects.filter(position__lt=2)}
    labels.relabel(project, changed, reason="edit", author=make_member(project, "lead"))
    desk.press("a", "Enter")
    desk.shows("Conflict: lead has changed", "#refusal")
    desk.shows("2 unsaved", "#saving")
    assert judged() == []

    desk.press("c")
    desk.shows("zendeskPROD", "#comparison")
    desk.press("a", "c")
    desk.shows("mariaPER", "#comparison")
    desk.press("Enter")
    desk.wait_until_saved()
    assert [labels_of(project, n) for n in (0, 1)] == [
        AS_PROD,
        "ring maria lopez at acme corp today",
    ]


def test_two_annotators_share_a_queue_and_a_lead_settles_their_disagreement(project, desk, desk_of):
    project.second_opinion_percent = 100
    project.save()
    desk.wait_until_holding(3)
    bob = desk_of("bob").open()
    bob.shows("down")
    bob.wait_until_holding(2)
    for _ in range(2):
        desk.press("Shift+Digit4")
        bob.press("Enter")
    bob.shows("Nothing left", "#empty")
    desk.wait_until_saved()
    assert sorted(judged()) == [(0, "ann"), (1, "ann"), (3, "bob"), (4, "bob")]

    bob.page.get_by_role("link", name="Second opinion").click()
    bob.shows("we use zendeskORG")
    bob.press("Shift+KeyX")
    bob.wait_until_saved()
    lead = desk_of("lead", "lead").open(Queue.objects.get(kind="adjudication"))
    lead.click("Take bob's answer")
    lead.wait_until_saved()
    assert labels_of(project, 0) == "we use zendesk daily"


def test_a_verdict_that_the_server_keeps_failing_on_is_kept_and_blocks_no_other(desk):
    path = f"**/review-items/{desk.page.get_attribute('#item', 'data-item')}/verdict/"
    desk.page.route(path, lambda route: route.fulfill(status=500))
    desk.press("a", "Enter")
    desk.shows("Not saved", "#refusal")
    desk.shows("1 unsaved", "#saving")
    desk.page.unroute(path)
    desk.press("c")
    desk.wait_until_saved()
    assert judged() == [(1, "ann"), (0, "ann")]
