"""Every request that changes something, as a few sittings that do not depend on each other."""

import json
import uuid

from django.db.models import Count

from annotator.models import Job, Mention, Project, Queue, ReviewItem
from annotator.views.paging import PAGE_SIZE
from benchmarks.interfaces import text
from benchmarks.interfaces.building import PASSWORD, PROJECT
from benchmarks.interfaces.web import API, PAGES

_STARTS_A_JOB = {"starts_a_job": True}


def review(web):
    item = web.call("POST", f"{API}review/next/")
    address = f"/api/v1/review-items/{item['id']}/"
    web.call("POST", f"{address}skip/", {"comment": "Unsure."})
    web.call("DELETE", f"{address}skip/")
    web.call("POST", f"{API}review/unskip/")
    verdict = web.call("POST", f"{address}verdict/", {"spans": item["suggestion"]})
    web.call("DELETE", f"/api/v1/verdicts/{verdict['key']}/")


def bulk_fix(web):
    """Of the commonest phrase, and of a common word that gets a label."""
    project = _project()
    queue = project.queues.filter(kind=Queue.Kind.RANKED).latest("pk")
    unread = Mention.objects.filter(split=queue.split, utterance__status="unreviewed")
    phrase, _ = unread.values_list("phrase").annotate(times=Count("*")).latest("times")
    plain = queue.split.utterances.filter(text__startswith="Thank ", spans=[], status="unreviewed")
    thanks = [{"start": 0, "end": 5, "label": project.entity_types[0]}]
    for utterance, spans, note in [
        (unread.filter(phrase=phrase).earliest("pk").utterance, [], "a label removed"),
        (plain.earliest("pk"), thanks, "a label added"),
    ]:
        revision = utterance.revisions.get()
        served = {"rank": 0, "served": revision}
        item, _ = queue.items.update_or_create(utterance=utterance, defaults=served)
        key = str(uuid.uuid4())
        body = {"spans": spans, "key": key}
        web.fetch("POST", f"/api/v1/review-items/{item.pk}/verdict/", json=body).raise_for_status()
        found = web.call("GET", f"/api/v1/verdicts/{key}/mentions/", note=note)["results"]
        if not found:
            continue
        body, note = {"places": [one["place"] for one in found]}, f"{len(found)} mentions"
        fix = web.call("POST", f"/api/v1/verdicts/{key}/bulk-fix/", body, note=note)
        web.call("DELETE", f"/api/v1/bulk-fixes/{fix['key']}/", note=note)


def phrase_fix(web):
    """A full page of the commonest phrase gets another type."""
    project = _project()
    mentions = Mention.objects.filter(split=project.splits.get(name="train"))
    phrase, label, _ = mentions.values_list("phrase", "label").annotate(n=Count("*")).latest("n")
    rows = mentions.filter(phrase=phrase, label=label).values_list("utterance", "utterance__change")
    other = next(name for name in project.entity_types if name != label)
    form = {"entity": phrase, "label": other, "seen": [f"{a}:{b}" for a, b in rows[:PAGE_SIZE]]}
    web.submit(f"{PAGES}browse/fix/", form)
    web.submit(f"{PAGES}browse/fix/{project.changes.latest('pk').pk}/undo/")


def editing(web):
    utterance = _project().splits.get(name="train").utterances.get(position=7)

    def seen():
        return utterance.revisions.latest("pk").pk

    first, place = seen(), f"utterances/{utterance.pk}/"
    web.call("POST", f"{API}{place}edit/", {"seen": seen(), "spans": []})
    web.call("POST", f"{API}{place}revert/", {"seen": seen(), "to": first})
    web.submit(f"{PAGES}browse/{utterance.pk}/edit/", {"seen": seen(), "spans": "[]"})
    web.submit(f"{PAGES}browse/{utterance.pk}/revert/", {"seen": seen(), "to": first})
    one, other = _project().flags.all()[:2]
    web.call("POST", f"{API}flags/{one.pk}/resolve/")
    web.submit(f"{PAGES}browse/flags/{other.pk}/resolve/")


def sampling(web):
    web.call("POST", f"{API}progress/audit/", {"size": 400})
    web.call("DELETE", f"{API}progress/audit/")
    web.submit(f"{PAGES}progress/audit/", {"size": 400})
    web.submit(f"{PAGES}progress/audit/discard/")
    queue = web.call("POST", f"{API}progress/test-check/")["queue"]
    web.submit(f"{PAGES}progress/test-check/", note="again")
    for path in (f"{API}review/", f"{PAGES}progress/"):
        web.call("GET", path, note="during the test split's check")
    web.call("POST", f"{API}review/next/", {"queue": queue}, note="of the test split's check")


def settings(web):
    project = _project()
    types = project.entity_types
    web.call("PATCH", API, {"entity_types": [*types, "UNUSED"]}, note="a type added")
    web.call("PATCH", API, {"entity_types": [*types, "RENAMED"]}, note="a type renamed")
    form = {"name": "Timed", "round_percent": 6, "second_opinion_percent": 0}
    web.submit(f"{PAGES}settings/", form | {"entity_types": "\n".join(types)})
    web.call("POST", "/api/v1/projects/", {"slug": "by_api", "name": "By API"})
    web.submit("/new-project/", form | {"slug": "by_page"})
    web.call("POST", f"{API}members/", {"name": "user-1", "role": "engineer"})
    web.call("DELETE", f"{API}members/user-1/")
    member = {"name": "user-1", "role": "annotator"}
    web.submit(f"{PAGES}settings/members/", member)
    web.submit(f"{PAGES}settings/members/remove/", member)


def account(web):
    web.submit("/account/", {"create": ""})
    passwords = dict.fromkeys(["old_password", "new_password1", "new_password2"], PASSWORD)
    web.submit("/account/password/", passwords, note="hashes two passwords")
    web.submit("/logout/")
    web.call("GET", "/admin/login/")
    web.sign_in()


def narrowing(web):
    project = _project()
    scan, form = project.scans.latest("pk").pk, {"narrow": "", "types": ""}
    web.call("PUT", f"{API}scans/{scan}/", {"types": project.entity_types[:1]})
    web.submit(f"/admin/annotator/scan/{scan}/change/", form)
    # As when the worker has stopped, and the reviewers have used up the queue's rows.
    ReviewItem.objects.filter(queue__scan=scan, is_open=True, served=None).delete()
    ReviewItem.objects.filter(queue__scan=scan).update(is_open=False)
    web.call("POST", f"{API}review/next/", note="with the queue's rows used up")


def models(web):
    model = _project().trained_models.earliest("pk").pk
    web.call("POST", f"{API}models/{model}/promote/")
    web.call("POST", f"{API}predict/", {"text": "Good morning from Monro"}, note="loads the model")
    web.call("POST", f"{API}predict/", {"text": "Good morning from Monro"})
    web.call("POST", f"{API}models/roll-back/")
    web.submit(f"{PAGES}models/{model}/promote/")
    web.submit(f"{PAGES}models/", {"text": "Good morning from Monro"})
    web.submit(f"{PAGES}models/roll-back/")


def launching(web):
    project = _project().pk
    job = web.call("POST", f"{API}pre-label/", **_STARTS_A_JOB)["id"]
    web.call("POST", f"{API}jobs/{job}/cancel/")
    web.call("POST", f"{API}jobs/{job}/retry/")
    web.submit(f"{PAGES}jobs/{job}/cancel/")
    web.submit(f"{PAGES}jobs/{job}/retry/")
    for place in ("scans/", "models/", "insights/"):
        _cancel_jobs()
        web.call("POST", f"{API}{place}", {}, **_STARTS_A_JOB)
    for place in ("scan/", "retrain/", "models/pre-label/", "calls/"):
        _cancel_jobs()
        web.submit(f"{PAGES}{place}", {"categories": ""}, **_STARTS_A_JOB)
    for name in ("scan", "trainedmodel", "analysisjob"):
        _cancel_jobs()
        web.submit(f"/admin/annotator/{name}/add/", {"project": project}, **_STARTS_A_JOB)
    _cancel_jobs()


def calls(web):
    first, second = _project().calls.order_by("pk")[:2]
    concept = first.insights.filter(kind="concept").earliest("pk")
    mark = {"kind": "concept", "text": concept.text, "useful": True}
    web.call("POST", f"{API}calls/{first.pk}/ratings/", mark)
    web.call("DELETE", f"{API}calls/{first.pk}/")
    web.submit(f"{PAGES}calls/{second.pk}/delete/")

    def renamed(prefix):
        with web.bench.calls_file.open() as file:
            rows = [json.loads(line) for line in file]
        lines = (json.dumps(row | {"id": f"{prefix}-{n}"}) for n, row in enumerate(rows))
        return {"files": {"file": ("calls.jsonl", "\n".join(lines))}, **_STARTS_A_JOB}

    _cancel_jobs()
    web.call("POST", f"{API}calls/", **renamed("api"))
    web.submit(f"{PAGES}calls/upload/", **renamed("page"))
    web.bench.time_jobs()


def counting(web):
    """The jobs that reading a page starts, once labels have changed."""
    _cancel_jobs()
    for name in ("train", "test"):
        utterance = _project().splits.get(name=name).utterances.get(position=3)
        edit = {"seen": utterance.revisions.latest("pk").pk, "spans": []}
        web.fetch("POST", f"{API}utterances/{utterance.pk}/edit/", json=edit).raise_for_status()
    web.call("GET", f"{API}inconsistent-phrases/", **_STARTS_A_JOB)
    web.call("GET", f"{API}report/", **_STARTS_A_JOB)
    # Each model takes the same time to score again, so one is enough.
    trained = _project().trained_models
    trained.exclude(pk=trained.latest("pk").pk).delete()
    web.bench.time_jobs()


def removing(web):
    """The first call is the slowest to erase, since all the others move up."""
    _cancel_jobs()
    web.call("POST", f"{API}prune/", is_bulk=True)
    web.submit(f"{PAGES}settings/data/prune/", is_bulk=True)
    web.submit(f"{PAGES}settings/data/erase/", {"call": text.call_name(1)}, **_STARTS_A_JOB)
    _cancel_jobs()
    web.call("POST", f"{API}erase-call/", {"call": text.call_name(0)}, **_STARTS_A_JOB)
    web.bench.time_jobs()


def starting_over(web):
    """The same text is uploaded into a new project, which gets a test split and is deleted."""
    _cancel_jobs()
    for slug in ("fresh", "empty"):
        web.fetch("POST", "/api/v1/projects/", json={"slug": slug, "name": slug}).raise_for_status()
    pages, api = "/projects/fresh/", "/api/v1/projects/fresh/"
    with web.bench.training_file.open("rb") as file:
        web.submit(f"{pages}files/", files={"file": file}, **_STARTS_A_JOB)
        _cancel_jobs()
        job = web.call("POST", f"{api}import/", files={"file": file}, **_STARTS_A_JOB)
    web.bench.time_jobs()
    web.call("GET", f"{api}imports/{job['id']}/")
    web.submit(f"{pages}hold-out/", **_STARTS_A_JOB)
    _cancel_jobs()
    web.call("POST", f"{api}hold-out/", **_STARTS_A_JOB)
    web.bench.time_jobs()
    web.call("POST", f"{api}delete/", {"confirm": "fresh"})
    web.submit("/projects/empty/settings/data/delete/", {"confirm": "empty"})


SITTINGS = [
    review, bulk_fix, phrase_fix, editing, sampling, settings, account, narrowing, models,
    launching, calls, counting, removing, starting_over,
]  # fmt: skip


def _project():
    return Project.objects.get(slug=PROJECT)


def _cancel_jobs():
    Job.objects.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)
