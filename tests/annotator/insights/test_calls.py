import csv
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.models import CallResult, Insight
from annotator.services import attempts, training
from annotator.services.insights import analyses
from tasks.attempt import attempt
from tests.factories import add_utterances, api_client, make_member, make_project
from tests.jobs import analysed_project, run_jobs
from tests.tiny_model import tiny_bert

pytestmark = pytest.mark.django_db
API, PAGES = "/api/v1/projects/calls", "/projects/calls/calls"


def upload(api, **files):
    given = [SimpleUploadedFile(f"{name}.txt", text.encode()) for name, text in files.items()]
    started = api.post(f"{API}/calls/", {"file": given})
    run_jobs()
    return api.get(started["Location"]).json()


def test_the_command_prints_a_line_per_call_and_scores_gold_labels(tmp_path, capsys):
    turns = [{"text": "hello", "casual": True}, {"text": "i want a refund", "intent": True}]
    lines = [json.dumps({"id": "c1", "turns": turns}), '{"id": "c2", "turns": [{"text": ""}]}']
    (tmp_path / "calls.jsonl").write_text("\n".join(lines))
    (tmp_path / "topics.json").write_text('{"billing": "refunds", "post": "parcels"}')
    options = {"categories": tmp_path / "topics.json", "encoder": tiny_bert()}
    call_command("insights", tmp_path / "calls.jsonl", **options)
    printed = capsys.readouterr()
    first, second = map(json.loads, printed.out.splitlines())
    assert first["sentences"][0] == {"turn": 0, "text": "hello", "casual": True, "question": False}
    assert (first["intents"][0]["sentences"], first["categories"][0]["name"]) == ([1], "billing")
    assert second == {"id": "c2", "sentences": [], "concepts": [], "intents": [], "categories": []}
    assert "intent: precision 1.000" in printed.err


@pytest.mark.django_db(transaction=True)
def test_an_import_is_all_or_nothing_and_repeating_it_adds_nothing():
    project = make_project()
    api = api_client(make_member(project, "engineer"))
    assert api.post(f"{API}/insights/").status_code == 400
    assert upload(api, a="A: hi")["report"] == {"added": 1, "already_there": 0, "warning": ""}
    assert upload(api, a="A: hi", b="B: bye")["report"]["already_there"] == 1
    assert "a different call with the id a" in upload(api, c="C: new", a="A: other")["error"]
    assert "d.txt" in upload(api, c="C: new", d="")["error"]
    assert project.calls.count() == 2
    assert not any(b"C: new" in f.read_bytes() for f in project.folder.rglob("*") if f.is_file())


def test_no_analysis_starts_during_an_import_and_a_cancelled_import_adds_nothing():
    project = make_project()
    api = api_client(make_member(project, "engineer"))
    upload(api, a="A: hi")
    job = api.post(f"{API}/calls/", {"file": SimpleUploadedFile("b.txt", b"B: bye")}).json()
    assert "being imported" in api.post(f"{API}/insights/").text
    claimed = attempts.claim("test")
    api.post(f"{API}/jobs/{job['id']}/cancel/")
    attempt(claimed)
    assert project.calls.count() == 1


def test_a_refused_import_shows_until_the_next_one_and_the_form_takes_an_encoding(client):
    project = make_project()
    client.force_login(make_member(project, "lead"))
    for encoding, is_refused in (("", True), ("utf-16-le", False)):
        file = SimpleUploadedFile("a.txt", "A: да".encode("utf-16-le") if encoding else b"")
        client.post(f"{PAGES}/upload/", {"file": file, "encoding": encoding})
        run_jobs()
        assert ("Nothing was imported" in client.get(f"{PAGES}/").text) == is_refused
    assert project.calls.get().content["turns"][0]["text"] == "да"


def test_too_many_files_are_refused_with_the_way_out():
    api = api_client(make_member(make_project(), "engineer"))
    files = [SimpleUploadedFile(f"{n}.txt", b"A: hi") for n in range(101)]
    assert "Zip them" in api.post(f"{API}/calls/", {"file": files}).json()["detail"]


def test_a_deleted_call_leaves_no_file_name_behind():
    project = make_project()
    api = api_client(make_member(project, "lead"))
    upload(api, caller_5550100="A: hi")
    api.delete(f"{API}/calls/{project.calls.get().pk}/")
    assert "5550100" not in str(list(project.jobs.values()))


def test_the_overview_leads_to_the_calls_behind_each_count():
    api = api_client(make_member(analysed_project(), "lead"))
    overview = api.get(f"{API}/insights/").json()
    assert (overview["analysed"], overview["job"]["state"]) == (40, "done")
    for kind, [top, *_] in overview["top"].items():
        found = api.get(f"{API}/calls/", {"kind": kind, "topic": top["topic"]}).json()
        assert 1 < found["count"] == top["calls"]
        assert top["topic"] in str(found["results"][0]["insights"])


@pytest.mark.django_db(transaction=True)
def test_marks_give_vcp_and_vip_and_outlive_a_new_analysis():
    project = analysed_project()
    api = api_client(make_member(project, "lead"))
    call = api.get(f"{API}/calls/").json()["results"][0]
    first, second, third = (concept["phrase"] for concept in call["insights"]["concepts"][:3])

    def mark(text, useful, kind="concept"):
        body = {"kind": kind, "text": text, "useful": useful}
        return api.post(f"{API}/calls/{call['id']}/ratings/", body, format="json").status_code

    for text, useful in (
        (first, False),
        (first, True),
        (second, False),
        (third, True),
        (third, None),
    ):
        assert mark(text, useful) == 200
    assert mark(call["insights"]["intents"][0]["text"], True, "intent") == 200
    assert mark("never said", True) == 400
    assert api.post(f"{API}/insights/").status_code == 202
    assert "being analysed" in api.post(f"{API}/insights/").text
    run_jobs()
    overview = api.get(f"{API}/insights/").json()
    assert (overview["vcp"], overview["vip"]["share"]) == (
        {"marks": 2, "useful": 1, "share": 0.5},
        1,
    )
    assert overview["top"]["category"]


def test_an_adapted_analysis_reports_its_effect_and_old_ones_go():
    project = analysed_project()
    for _ in range(2):
        job = analyses.launch(project, adapt=True)
        run_jobs()
    assert analyses.finished(project)[0].adaptation.keys() == {"before", "after", "calls"}
    assert project.analyses.count() == 2
    assert [f.parent for f in project.folder.rglob("*.safetensors")] == [job.needs.get().folder]


def test_the_csv_has_reasons_and_runs_no_formula():
    project = make_project()
    api = api_client(make_member(project, "lead"))
    upload(api, **{"=cmd": "Ann: =1+1 i want a refund of the double charge"})
    api.post(f"{API}/insights/", {"categories": {"billing": "refunds"}}, format="json")
    run_jobs()
    text = api.get(f"{API}/insights/csv/").getvalue().decode()
    rows = {row["kind"]: row for row in csv.DictReader(text.splitlines())}
    assert (rows["intent"]["call"], rows["intent"]["text"][:5]) == ("'=cmd", "'=1+1")
    assert rows["category"]["reasons"].startswith("refund")
    assert "frequency" in rows["concept"]["reasons"]


def test_an_annotator_marks_the_calls_in_turn_and_the_csv_counts_the_marks(client):
    project = make_project()
    lead, annotator = api_client(make_member(project, "lead")), make_member(project)
    client.force_login(annotator)
    upload(lead, a="i need a refund", b="hello", c="i need a refund")
    assert "No calls to mark" in client.get(f"{PAGES}/", follow=True).text
    analyses.launch(project)
    run_jobs()
    first, _, last = project.calls.order_by("pk").values_list("pk", flat=True)

    def offered(after=""):
        return client.get(f"{PAGES}/next/", {"after": after}).get("Location")

    assert offered() == offered(last) == f"{PAGES}/{first}/"
    assert offered(first) == f"{PAGES}/{last}/"
    mark = {"kind": "concept", "text": "refund", "useful": False}
    api_client(annotator).post(f"{API}/calls/{first}/ratings/", mark, format="json")
    assert (offered(), offered(last)) == (f"{PAGES}/{last}/", None)
    rows = csv.DictReader(lead.get(f"{API}/insights/csv/").getvalue().decode().splitlines())
    counts = [(row["useful"], row["noisy"]) for row in rows if row["text"] == "refund"]
    assert counts == [("0", "1"), ("0", "0")]


def test_categories_are_typed_or_uploaded_and_come_back_as_they_were(client):
    project = make_project()
    client.force_login(make_member(project, "lead"))
    client.post(f"{PAGES}/upload/", {"file": SimpleUploadedFile("a.txt", b"A: hi")})
    run_jobs()
    files = {"post.txt": b"Parcels\n\nLetters", "more.json": b'{"rent": "leases"}'}
    typed = "keys - lost keys\nfees\tcharges\nre-lets - flats: moving\nother"
    documents = [SimpleUploadedFile(*file) for file in files.items()]
    client.post(f"{PAGES}/", {"categories": typed, "documents": documents})
    form = analyses.AnalysisOptions(analyses.AnalysisOptions.as_last_time(project).initial)
    assert form.chosen()["categories"] == {
        "keys": ["lost keys"],
        "fees": ["charges"],
        "re-lets - flats": ["moving"],
        "other": [""],
        "post": ["Parcels", "Letters"],
        "rent": ["leases"],
    }
    assert "Cancel" in client.get(f"{PAGES}/").text


def test_a_call_is_found_by_part_of_its_id(client):
    client.force_login(lead := make_member(make_project(), "lead"))
    upload(api_client(lead), Monday="A: hi", Friday="A: bye")
    page = client.get(f"{PAGES}/list/", {"name": " mon"}).text
    assert ("Monday" in page, "Friday" in page) == (True, False)


def test_a_deleted_call_leaves_none_of_its_words_in_other_calls_groups():
    project = analysed_project()
    intents = Insight.objects.filter(kind="intent")
    member = next(
        i for i in intents if intents.filter(text=i.topic).count() == 1 and i.text != i.topic
    )
    url = f"{API}/calls/{intents.get(text=member.topic).call_id}/"
    assert api_client(make_member(project, "engineer")).delete(url).status_code == 403
    assert api_client(make_member(project, "lead")).delete(url).status_code == 204
    assert not intents.filter(topic=member.topic).exists()
    assert member.topic not in str(list(CallResult.objects.values_list("data")))


def test_a_call_is_not_found_through_another_project(client):
    project = make_project()
    upload(api_client(make_member(project, "lead")), a="A: hi")
    client.force_login(make_member(make_project("other"), "lead", "eve"))
    assert client.get(f"/projects/other/calls/{project.calls.get().pk}/").status_code == 404


def test_the_list_needs_as_many_queries_for_few_calls_as_for_many(client):
    client.force_login(make_member(analysed_project(), "lead"))
    counts = []
    for page in (1, 1, 2):
        with CaptureQueriesContext(connection) as queries:
            assert "synthetic-" in client.get(f"{PAGES}/list/", {"page": page}).text
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_refused_form_keeps_what_was_typed(client):
    client.force_login(make_member(make_project(), "lead"))
    client.post(f"{PAGES}/upload/", {"file": SimpleUploadedFile("a.txt", b"A: hi")})
    run_jobs()
    page = client.post(f"{PAGES}/", {"categories": "post: late parcels", "weights": "speed=2"})
    assert page.status_code == 400
    assert "is not a weight" in page.text
    assert "post: late parcels" in page.text


def test_an_engineer_launches_an_analysis_from_the_admin(client):
    project = make_project()
    client.force_login(make_member(project, "engineer"))
    client.post(f"{PAGES}/upload/", {"file": SimpleUploadedFile("a.txt", b"A: hi")})
    run_jobs()
    form = {"project": project.pk, "categories": "post: parcels"}
    page = client.post("/admin/annotator/analysisjob/add/", form, follow=True)
    assert "Queued" in page.text
    assert project.jobs.latest("pk").options["categories"] == {"post": ["parcels"]}
    assert "Analyse the calls" in client.get("/admin/annotator/analysisjob/").text


def test_a_calls_page_shows_the_entities_of_the_model_in_use(client):
    project = make_project()
    add_utterances(project, "train", ["my [parcel](PROD) is late", "the depot is late"] * 8)
    training.launch(project, labels="current", model=tiny_bert(), epochs=40, learning_rate=0.002)
    client.force_login(make_member(project, "lead"))
    client.post(f"{PAGES}/upload/", {"file": SimpleUploadedFile("a.txt", b"my parcel is late")})
    run_jobs()
    analyses.launch(project)
    run_jobs()
    assert "parcel<small>PROD</small>" in client.get(f"{PAGES}/{project.calls.get().pk}/").text
