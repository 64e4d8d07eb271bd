import pytest

from annotator.services import rounds
from tests.factories import make_member, make_project
from tests.queues import Reviewer, make_queue

pytestmark = pytest.mark.django_db
TRAIN = [f"call {n} of [elm](ORG)" for n in range(50)]


def review(project, count):
    user = project.memberships.first()
    reviewer = Reviewer(project, user.user if user else make_member(project))
    for _ in range(count):
        assert reviewer.judge(reviewer.next()).status_code < 300


def trained(project):
    return list(project.trained_models.order_by("pk").values_list("labels", "reviewed"))


def test_each_six_percent_retrains_and_the_before_model_is_trained_once():
    project = make_project(train=TRAIN, test=["hello"])
    make_queue(project)
    review(project, 2)
    assert trained(project) == []
    review(project, 5)
    assert trained(project) == [("original", 0), ("current", 3), ("current", 6)]
    states = project.jobs.order_by("pk").values_list("state", flat=True)
    assert list(states) == ["queued", "cancelled", "queued"]
    assert rounds.current(project) == (3, 3, 1, 7)


def test_a_short_queue_ends_the_round_early():
    project = make_project(train=TRAIN, test=["hello"])
    queue = make_queue(project)
    queue.items.filter(rank__gte=2).delete()
    project.queues.update(remaining=2)
    review(project, 2)
    assert trained(project) == [("original", 0), ("current", 2)]


def test_without_a_test_split_a_round_ends_and_nothing_is_trained():
    project = make_project(train=TRAIN)
    make_queue(project)
    review(project, 3)
    assert (project.rounds.count(), trained(project)) == (1, [])
