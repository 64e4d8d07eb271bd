import pytest

from annotator.demo.utterances import generate_calls
from annotator.models import Mention, Utterance
from annotator.services import evaluations, rounds, scans, training
from annotator.services.hold_out import hold_out
from mlcore.errors import InputError
from tests.factories import api_client, make_member, make_project
from tests.jobs import run_jobs

pytestmark = pytest.mark.django_db


def rows(project, split, field):
    utterances = project.splits.get(name=split).utterances.order_by("position")
    return list(utterances.values_list(field, flat=True))


def test_a_fifth_of_the_calls_moves_whole_and_both_splits_keep_their_order():
    project = make_project(train=generate_calls("call", 10))
    assert hold_out(project, None) == 20
    assert set(rows(project, "train", "document")).isdisjoint(rows(project, "test", "document"))
    for split, size in (("train", 80), ("test", 20)):
        assert rows(project, split, "position") == list(range(size))
        assert rows(project, split, "pk") == sorted(rows(project, split, "pk"))
    in_test = Mention.objects.filter(split__name="test")
    assert in_test.count() == sum(map(len, rows(project, "test", "spans")))


def test_without_calls_copies_of_a_text_stay_together():
    project = make_project(train=[f"text {n % 10}" for n in range(30)])
    assert hold_out(project, None) == 6
    assert set(rows(project, "train", "text")).isdisjoint(rows(project, "test", "text"))


def test_a_model_that_saw_the_held_out_calls_is_never_scored_or_reused():
    project = make_project(train=generate_calls("call", 5))
    earlier = training.launch(project)
    with pytest.raises(InputError, match="Jobs are reading"):
        hold_out(project, None)
    project.jobs.update(state="done")
    project.trained_models.update(artefact="trained")
    hold_out(project, None)
    assert not evaluations.scoreable(project).exists()
    assert set(training.launch(project)).isdisjoint(earlier)


def test_a_request_for_a_hold_out_is_checked_at_once_and_done_by_a_job():
    project = make_project(train=generate_calls("call", 10))
    api = api_client(make_member(project, "lead"))
    first, again = (api.post("/api/v1/projects/calls/hold-out/") for _ in range(2))
    assert (first.status_code, first.json()["id"]) == (202, again.json()["id"])
    run_jobs()
    assert len(rows(project, "test", "pk")) == 20
    assert project.changes.get(reason="hold-out").author.username == "lead"
    assert "already" in api.post("/api/v1/projects/calls/hold-out/").json()["detail"]


def test_a_scan_that_saw_the_held_out_calls_gives_no_soft_labels():
    project = make_project(train=generate_calls("call", 5))
    scans.launch(project)
    project.jobs.update(state="done")
    project.scans.update(artefact="scanned")
    assert training.scan_for_soft_labels(project, 99, project.entity_types)
    hold_out(project, None)
    with pytest.raises(InputError, match="Scan first"):
        training.launch(project, labels="soft")


def test_the_current_round_keeps_its_count():
    project = make_project(train=generate_calls("call", 10))
    Utterance.objects.filter(position__lt=90).update(status="confirmed")
    project.rounds.create(number=1, reviewed=88)
    hold_out(project, None)
    assert rounds.current(project).reviewed < 88
    assert rounds.current(project).done == 2
