import pytest

from annotator.demo.utterances import generate_calls
from annotator.services import attempts, jobs
from annotator.services.keeping import erasure
from mlcore.errors import InputError
from tests.factories import make_member, make_project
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
