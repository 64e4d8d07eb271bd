"""Every address that answers a GET, and the searches and filters that cost most."""

import re
from urllib.parse import quote_plus

from django.contrib.auth.models import User
from django.db.models import Count

from annotator.models import Insight, Mention, Project, Verdict
from annotator.views.paging import PAGE_SIZE
from benchmarks.interfaces.building import LEAD, PROJECT
from benchmarks.interfaces.routes import routes
from benchmarks.interfaces.web import API, PAGES


def addresses():
    """A route whose parameters are unknown here is left to the writes, or named at the end."""
    project = Project.objects.get(slug=PROJECT)
    ids, queries = _ids(project), _queries(project)
    for route, methods in routes().items():
        path = "/" + route.replace("<slug:slug>", PROJECT)
        path = re.sub(r"([\w-]+)/<.+?>", lambda found: f"{found[1]}/{ids.get(found[1], '<')}", path)
        if "<" not in path and "GET" in (methods or ["GET"]) and path != "/admin/login/":
            yield from (f"{path}?{query}" if query else path for query in queries.get(path, [""]))


def _ids(project):
    """The row to ask for, by the part of the address that comes before its id."""
    train = project.splits.get(name="train")
    verdict = Verdict.objects.filter(annotator__username=LEAD).earliest("pk")
    rows = {
        "browse utterances": train.utterances.get(position=train.size // 2),
        "calls": project.calls.latest("pk"),
        "jobs job": project.jobs.latest("pk"),
        "analysisjob": project.jobs.filter(kind="insights.analyse").latest("pk"),
        "models trainedmodel": project.trained_models.latest("pk"),
        "project": project,
        "review-items": verdict.item,
        "scans scan": project.scans.latest("pk"),
        "user": User.objects.get(username=LEAD),
    }
    return {name: row.pk for names, row in rows.items() for name in names.split()}


def _queries(project):
    train = project.splits.get(name="train")
    mentions = Mention.objects.filter(split=train).values_list("phrase", "label")
    phrase, label, _ = mentions.annotate(times=Count("*")).latest("times")
    intents = Insight.objects.filter(call__project=project, kind="intent")
    topic = f"kind=intent&topic={quote_plus(intents.earliest('pk').topic)}"
    pair = "first={}&second={}".format(*project.trained_models.values_list("pk", flat=True))
    searches = [
        "", "text=revenue", "text=nowhere+to+be+found", "text=%C3%A9mile", f"type={label}",
        f"entity={quote_plus(phrase)}", f"entity={quote_plus(phrase)}&unmarked=true",
        "status=corrected", f"status=unreviewed&type={label}&text=quarter",
        f"page={train.size // (2 * PAGE_SIZE)}",
    ]  # fmt: skip
    downloads = ["", "content=changes&format=csv"]
    return {
        f"{PAGES}browse/": searches,
        f"{API}utterances/": searches,
        f"{PAGES}calls/list/": ["", topic],
        f"{API}calls/": ["", topic],
        f"{PAGES}files/download/": downloads[1:],
        f"{API}export/": downloads,
        f"{API}compare/": [pair],
        f"{API}compare/utterances/": [f"{pair}&became=right"],
    }
