import pytest

from annotator.demo.utterances import generate_calls
from annotator.models import Project, Utterance
from annotator.services import attempts, evaluations, jobs, phrases, training
from annotator.services.importing import import_utterances
from annotator.services.keeping import erasure
from mlcore.errors import InputError
from tests.factories import add_utterances, make_member, make_project, utterance
from tests.jobs import run_jobs


@pytest.fixture
def project(db):
    return make_project(train=generate_calls("call", 4))


def launch(project, *places):
    lead, names = make_member(project, "lead"), [d.name for d in project.documents.order_by("pk")]
    return [erasure.launch(project, names[place], lead) for place in places]


def test_several_erasures_can_wait_together_and_keep_no_name(project):
    launch(project, 0, 2, 0)
    run_jobs()
    rows = project.splits.get(name="train").utterances.order_by("pk")
    assert [row.position for row in rows] == list(range(20))
    assert list(project.jobs.values_list("state", "options")) == [("done", {})] * 3


def test_a_call_that_the_project_lacks_is_refused_at_once(project):
    with pytest.raises(InputError, match="no call named 'elm'"):
        erasure.launch(project, "elm", make_member(project, "lead"))


def test_a_failed_erasure_shows_although_a_later_one_succeeded(project):
    launch(project, 0, 1)
    attempts.fail(attempts.claim("a"), "The disk is full.")
    run_jobs()
    assert [work.state for work in jobs.activity(project)] == ["failed"]


def test_a_number_that_two_splits_gave_to_different_calls_erases_only_the_one_named(db):
    for split in ("train", "test"):
        rows = [utterance(f"{split} [{n}](ORG)", document=f"doc-{n}") for n in (1, 2)]
        import_utterances("calls", rows, split=split)
    project = Project.objects.get()
    with pytest.raises(InputError, match="test/doc-2 or train/doc-2"):
        erasure.erase_call(project, "doc-2", None)
    erasure.erase_call(project, "test/doc-2", None)
    left = Utterance.objects.order_by("pk").values_list("text", flat=True)
    assert list(left) == ["train 1", "train 2", "test 1"]


def test_only_an_erasure_that_has_not_begun_can_be_cancelled(project):
    begun, waiting = launch(project, 0, 1)
    attempts.claim("a")
    assert (jobs.cancel(begun), jobs.cancel(waiting)) == (0, 1)


def test_the_jobs_that_pages_start_wait_for_an_erasure(project):
    add_utterances(project, "test", ["at [Northwind](ORG)"])
    training.launch(project)
    project.jobs.update(state="done")
    project.trained_models.update(artefact="trained")
    [job] = launch(project, 0)
    evaluations.refresh(project)
    phrases.refresh(project.splits.get(name="train"))
    assert list(project.jobs.filter(state="queued")) == [job]
    run_jobs()
    assert evaluations.refresh(project).state == "queued"
