"""Walks every URL as a stranger, as a lead of another project and in each role."""

import copy
import re
import uuid

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from annotator.models import BulkFix, Call, Flag, Verdict
from annotator.services import jobs, scans, training
from annotator.services.insights import analyses
from annotator.services.progress import audits
from tests.annotator.security import access_table as table
from tests.factories import make_member, make_project
from tests.queues import Reviewer, make_queue

SECRET = "zanzibar"
LEVELS = {
    "stranger": table.ANYONE,
    "outsider": table.SIGNED_IN,
    "annotator": table.MEMBER,
    "engineer": table.MANAGER,
    "lead": table.LEAD,
    "administrator": table.ADMINISTRATOR,
}
NAMED = {
    table.ANY_MANAGER: {"outsider", "engineer", "lead", "administrator"},
    table.ANY_LEAD: {"outsider", "lead", "administrator"},
    table.AUTHOR: {"annotator"},
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def test_every_url_is_in_the_table():
    assert set(routes(get_resolver().url_patterns)) == set(table.TABLE)


@pytest.fixture
def ids(db):
    """A project with one of everything, and for each part of a URL the id that follows it."""
    project = make_project(train=[f"ring [{SECRET}](ORG) {n}" for n in range(3)])
    users = {role: make_member(project, role) for role in ("annotator", "engineer", "lead")}
    make_member(make_project("other"), "lead", "outsider")
    User.objects.create_superuser("administrator")
    queue = make_queue(project)
    reviewer = Reviewer(project, users["annotator"])
    reviewer.judge(reviewer.next(), f"ring [{SECRET}](PROD) 0")
    verdict, item = Verdict.objects.get(), queue.items.get(rank=1)
    fix = BulkFix.objects.create(
        verdict=verdict, change=verdict.change, mentions=1, key=uuid.uuid4()
    )
    flag = Flag.objects.create(project=project, utterance=item.utterance, author=users["lead"])
    call = Call.objects.create(project=project, name=SECRET, content={"turns": []})
    scan, model = scans.launch(project), training.launch(project)[0]
    audits.start(project, 1)
    job = jobs.enqueue(project, analyses.ANALYSE, "Analysis")
    named = {
        "browse utterances": item.utterance_id,
        "flags": flag.pk,
        "fix": project.changes.create(reason="bulk-fix", number=1000).pk,
        "calls": call.pk,
        "jobs job analysisjob": job.pk,
        "imports": jobs.enqueue(project, "import", "Import").pk,
        "scans scan": scan.pk,
        "models trainedmodel": model.pk,
        "review-items": verdict.item_id,
        "verdicts": verdict.key,
        "bulk-fixes": fix.key,
        "members": "annotator",
        "project": project.pk,
        "user r": users["annotator"].pk,
    }
    return {word: value for words, value in named.items() for word in words.split()}


def address(route, ids, slug="calls"):
    route = route.replace("<slug:slug>", slug).replace("<path:content_type_id>/", "")
    route = route.replace("^(?P<app_label>annotator|auth)/$", "annotator/")
    route = route.replace("(?P<url>.*)$", "nothing/")
    return "/" + re.sub(r"([\w-]+)/<[^>]+>", lambda found: f"{found[1]}/{ids[found[1]]}", route)


def cookies_of(name):
    client = Client()
    if name != "stranger":
        client.force_login(User.objects.get(username=name))
    return client.cookies


def ask(client, cookies, method, url):
    """Whether the request was refused, and the answer. Whatever it changed is rolled back."""
    with transaction.atomic():
        client.cookies = copy.deepcopy(cookies)
        answer = client.generic(method, url)
        if re.fullmatch(r"/admin/.*/\d+/", url) and "/change/" in answer.get("Location", "")[:60]:
            answer = client.get(answer["Location"])
        transaction.set_rollback(True)
    # The admin sends a user to its index page from a row that they may not see.
    target = answer.get("Location", "")
    is_sent_away = "login/?next=" in target or (target == "/admin/" and "login" not in url)
    return answer.status_code in (401, 403, 404) or is_sent_away, answer


@pytest.mark.parametrize("name", LEVELS)
def test_each_user_gets_exactly_what_the_table_says(ids, client, name):
    cookies, wrong = cookies_of(name), []
    for route, rule in table.TABLE.items():
        allowed = {
            method: name in NAMED[level] if level in NAMED else LEVELS[name] >= level
            for method, level in rule.items()
        }
        others = [] if any(allowed.values()) else ["GET", "POST", "DELETE"]
        for method in dict.fromkeys([*rule, *others]):
            is_refused, answer = ask(client, cookies, method, address(route, ids))
            is_refused |= answer.status_code == 405
            leaks = name in ("stranger", "outsider") and SECRET.encode() in answer.getvalue()
            if leaks or is_refused == allowed.get(method, False):
                wrong.append((method, route, answer.status_code))
    assert wrong == []


def test_a_lead_cannot_reach_another_projects_rows_through_their_own(ids, client):
    cookies = cookies_of("outsider")
    for route, rule in table.TABLE.items():
        if "<slug:slug>" in route and "<int:pk>" in route:
            for method in rule:
                _, answer = ask(client, cookies, method, address(route, ids, slug="other"))
                assert answer.status_code == 404, (method, route)
