import numpy as np
import pytest

from annotator.services import jobs, scans
from mlcore.detect import paper
from mlcore.detect.folds import assign_folds
from tests.factories import make_project
from tests.jobs import QUICK, make_calls_project, run_jobs

pytestmark = pytest.mark.django_db


def test_each_utterance_is_predicted_once_by_a_model_that_saw_no_copy(tiny_model, monkeypatch):
    project, trained_on = make_calls_project(), []
    to_examples = paper.to_examples

    def spy(utterances, *rest):
        trained_on.append(list(utterances))
        return to_examples(trained_on[-1], *rest)

    monkeypatch.setattr(paper, "to_examples", spy)
    scan = scans.launch(project, method="paper", folds=3, model=tiny_model, **QUICK)
    run_jobs()
    rows = [row.central() for row in scan.split.utterances.order_by("position")]
    assert len({u.text for u in rows}) < len(rows)
    fold_of = assign_folds((u.text for u in rows), 3, 0)
    for fold, job in enumerate(scan.jobs.filter(kind="scan.fold").order_by("pk")):
        held_out = [u for u, other in zip(rows, fold_of, strict=True) if other == fold]
        assert len(trained_on[fold]) + len(held_out) == len(rows)
        assert {u.text for u in held_out}.isdisjoint(u.text for u in trained_on[fold])
        assert len(np.load(job.folder / "log-probs.npy")) == sum(len(u.words()) for u in held_out)


def test_threshold_and_types_change_the_queue_with_no_new_training(tiny_model):
    project = make_calls_project()
    options = {"method": "paper", "folds": 2, "model": tiny_model, **QUICK}
    scans.launch(project, **options)
    run_jobs()
    sizes = scans.queue_sizes(project.scans.get())
    assert project.queues.get().remaining == sizes[None][scans.THRESHOLDS.index(2.0)]
    scans.launch(project, **options, types=["ORG"], threshold=0.0)
    assert 0 < project.queues.get().remaining == sizes["ORG"][0] < sizes[None][0]
    assert list(project.jobs.values_list("state", "attempt").distinct()) == [("done", 1)]


@pytest.mark.parametrize("method", ["fast", "paper"])
def test_a_split_too_small_for_its_folds_says_so(method, tiny_model):
    project = make_project(train=["ring [elm](ORG)", "Ring [Elm](ORG)", "bye"])
    scan = scans.launch(project, method=method, model=tiny_model)
    run_jobs()
    assert "5 folds need at least 5 different" in jobs.summarise(scan.jobs.all()).step
