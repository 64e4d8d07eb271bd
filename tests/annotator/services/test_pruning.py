import pytest

from annotator.services import scans
from annotator.services.keeping import pruning
from tests.factories import make_member
from tests.jobs import make_calls_project, run_jobs
from tests.queues import Reviewer

pytestmark = pytest.mark.django_db


def test_pruning_keeps_the_newest_scan_and_every_verdict(tiny_model):
    project = make_calls_project()
    reviewer = Reviewer(project, make_member(project))
    for _ in range(2):
        scans.launch(project, model=tiny_model, folds=2)
        run_jobs()
        reviewer.judge(reviewer.next())
    assert pruning.prune(project) > 0
    assert [scan.folder.exists() for scan in project.scans.order_by("pk")] == [False, True]
    assert reviewer.get("projects/calls/review/history/").json()["count"] == 2
    assert reviewer.judge(reviewer.next()).status_code < 300
    assert pruning.prune(project) == 0
