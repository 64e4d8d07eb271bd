"""From training to the report and to serving, on tiny models."""

import csv
import io
import zipfile
from dataclasses import replace

import pytest

from annotator.demo.utterances import generate_calls
from annotator.models import Job
from annotator.services import jobs, labels, scans, training
from annotator.services.reports import Scoreboard
from mlcore.errors import InputError
from tasks import evaluate
from tasks.soft_labels import estimates
from tests.factories import api_client, make_member
from tests.jobs import QUICK, make_calls_project, run_jobs
from tests.queues import Reviewer
from tests.tiny_model import build_tiny_luke

API = "/api/v1/projects/calls/"
KNOWN = next(u for u in generate_calls("call", 1) if len(u.spans) > 1)
TEXT = f"  {KNOWN.text}"


@pytest.fixture
def project(db, settings, tiny_model):
    settings.TRAIN_MODEL = tiny_model
    unlabelled = [replace(u, spans=None) for u in generate_calls("new", 3)]
    return make_calls_project(dev=generate_calls("dev", 2), unlabeled=unlabelled)


@pytest.fixture
def lead(project, client):
    user = make_member(project, "lead")
    client.force_login(user)
    return user


def train(project, **options):
    models = training.launch(project, **QUICK | options)
    run_jobs()
    assert jobs.summarise(project.jobs.all()).step == ""
    return [project.trained_models.get(pk=model.pk) for model in models]


def mend(project, split, spans_by_position):
    rows = project.splits.get(name=split).utterances.order_by("position")
    labels.relabel(
        project, dict(zip(rows, spans_by_position, strict=False)), reason="edit", author=None
    )


def test_review_shows_on_the_dashboard_and_in_the_reports(project, lead, client):
    api = api_client(lead)
    assert api.get(f"{API}report/").json()["before"] is None
    mend(project, "train", [u.spans for u in generate_calls("call", 12)])
    before, after, *_ = train(project, seeds=2, epochs=6)
    assert (before.reviewed, after.reviewed, len(after.dev_f1)) == (0, 120, 6)

    report = api.get(f"{API}report/").json()
    assert report["after"]["overall"]["f1"] > report["before"]["overall"]["f1"] > 0.3
    assert set(report["after"]["types"]) == {"GPE", "ORG", "PER", "PROD"}
    pooled = api.get(f"{API}compare/", {"first": before.pk, "second": after.pk}).json()
    assert pooled["seeds"] == 2
    asked = {"first": before.pk, "second": after.pk, "became": "right"}
    flips = api.get(f"{API}compare/utterances/", asked).json()["results"]
    assert flips
    assert all(flip["spans"] != flip["wrong_answer"] for flip in flips)

    f1 = pooled["rows"][-1]["second"]["f1"]
    for url in ("", "report.html", "models/compare/", "models/compare/?became=wrong"):
        page = client.get(f"/projects/calls/{url}").text
        assert f"{100 * f1:.1f}" in page
        assert "Means of 2 paired seeds" in page
    assert "/static/" not in client.get("/projects/calls/report.html").text
    rows = list(csv.DictReader(io.StringIO(client.get("/projects/calls/report.csv").text)))
    assert (rows[-1]["type"], rows[-1]["F1 after"]) == ("Overall", f"{100 * f1:.2f}")

    train(project, labels="current", epochs=6)
    report = api.get(f"{API}report/").json()
    assert (report["before"]["model"], report["after"]["model"]) == (before.pk, after.pk)


def test_new_test_labels_score_both_sides_again_without_running_them(
    project, lead, client, monkeypatch
):
    models = train(project)
    support = Scoreboard(project).before.scores["overall"]["support"]
    mend(project, "test", [[]] * 20)
    assert "These scores are on the old ones" in client.get("/projects/calls/").text
    monkeypatch.delattr(evaluate, "_predicted")
    run_jobs()
    board = Scoreboard(project)
    assert (
        board.before.scores["overall"]["support"]
        == board.after.scores["overall"]["support"]
        < support
    )
    assert "was scored again" in client.get("/projects/calls/").text
    assert train(project) == models
    monkeypatch.undo()
    train(project, labels="current", epochs=1)
    assert "also differ in epochs" in client.get("/projects/calls/report.csv").text


def test_a_lead_promotes_predicts_rolls_back_and_downloads(project, lead, client):
    api = api_client(lead)

    def predict(**body):
        return api.post(f"{API}predict/", body, format="json")

    assert "No model is in use" in predict(text=TEXT).json()["detail"]
    before, after = train(project, epochs=12)
    answer = predict(text=TEXT).json()
    assert answer["model"] == after.pk
    assert [(s["start"] - 2, s["end"] - 2, s["label"]) for s in answer["spans"]] == list(
        KNOWN.spans
    )
    assert [len(r["spans"]) > 0 for r in predict(texts=["", TEXT]).json()["results"]] == [
        False,
        True,
    ]
    assert predict(texts=["a"] * 1001).status_code == 400
    tried = client.post("/projects/calls/models/", {"text": TEXT}).text
    assert "<small>PER" in tried
    assert "</bdi></td><td>PER</td>" in tried

    api.post(f"{API}models/{before.pk}/promote/")
    assert predict(text=TEXT).json()["model"] == before.pk
    client.post("/projects/calls/models/roll-back/")
    assert predict(text=TEXT).json()["model"] == after.pk

    archive = zipfile.ZipFile(io.BytesIO(api.get(f"{API}models/{after.pk}/download/").getvalue()))
    names = {name.split("/")[1] for name in archive.namelist()}
    assert {"config.json", "model.safetensors", "tokenizer.json", "model.onnx"} <= names


def test_pre_labels_come_least_certain_first_and_join_the_next_training(project, lead):
    train(project, labels="current")
    assert api_client(lead).post(f"{API}pre-label/").status_code == 202
    run_jobs()
    queue = project.queues.get(kind="pre-label")
    reasons = queue.items.order_by("rank").values_list("reason", flat=True)
    certainties = [int(reason.split()[3].rstrip("%")) for reason in reasons]
    assert certainties == sorted(certainties)
    assert len(certainties) == 30

    reviewer = Reviewer(project, lead)
    item = reviewer.next(queue=queue.pk)
    reviewer.post(f"review-items/{item['id']}/verdict/", spans=item["suggestion"])
    [model] = training.launch(project, labels="current", **QUICK)
    assert len(list(training.labelled_utterances(model))) == 121


def test_luke_teaches_in_shards_and_a_failed_stage_resumes(project, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SHARD_SIZE", 12)
    luke = str(build_tiny_luke(tmp_path / "luke"))
    twin, model = training.launch(project, teacher=luke, **QUICK | {"epochs": 1})
    model.jobs.filter(kind="distil.student").update(state="failed")
    run_jobs()
    jobs.retry(model.jobs.first())
    run_jobs()
    stages = list(model.jobs.order_by("pk").values_list("kind", "state", "attempt"))
    kinds = ["distil.teacher", *["distil.label"] * 3, "distil.student", "train"]
    assert stages == [(kind, Job.State.DONE, 1) for kind in kinds]
    board = Scoreboard(project)
    assert (board.after.model, board.aids()["distillation"].models) == (twin, [twin, model])


def test_soft_labels_spare_verdicts_and_stored_labels_and_show_apart(
    project, lead, client, tiny_model
):
    with pytest.raises(InputError, match="Scan first"):
        training.launch(project, labels="soft")
    assert not project.trained_models.exists()
    scans.launch(project, model=tiny_model, folds=2)
    run_jobs()
    clean = [u.spans for u in generate_calls("call", 12)]
    mend(project, "train", clean[:30])
    twin, soft = train(project, labels="soft")
    stored = list(training.labelled_utterances(twin))
    assert [u.spans for u in stored] == [
        row.spans for row in project.splits.get(name="train").utterances.order_by("position")
    ]
    known = [estimate and estimate.chances.tolist() for _, estimate in estimates(soft)]
    assert [estimate is None for estimate in known] == [True] * 30 + [False] * 90
    weights = [(model.folder / "model.safetensors").read_bytes() for model in (twin, soft)]
    assert weights[0] != weights[1]

    mend(project, "train", clean[:60])
    assert [estimate and estimate.chances.tolist() for _, estimate in estimates(soft)] == known
    [later] = train(project, labels="current")
    board = Scoreboard(project)
    assert (board.after.model, board.aids()["soft labels"].models) == (later, [twin, soft])
    assert "The gain from soft labels, apart from" in client.get("/projects/calls/").text


def test_an_aid_is_not_compared_with_a_model_whose_labels_changed_later(project, lead, tiny_model):
    scans.launch(project, model=tiny_model, folds=2)
    run_jobs()
    twin, soft = train(project, labels="soft")
    row = project.splits.get(name="train").utterances.exclude(spans=[]).first()
    labels.relabel(project, {row: ()}, reason="bulk-fix", author=None)
    [later] = train(project, labels="current")
    assert (later.reviewed, later.utterances) == (soft.reviewed, soft.utterances)
    assert Scoreboard(project).aids()["soft labels"].models == [twin, soft]
