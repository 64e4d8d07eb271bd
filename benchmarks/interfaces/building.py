"""Building the project that is timed, in the home of this process.

The scan's and the models' scores are generated, and the review is simulated. The models are
copies of a tiny one, and the calls were analysed with a tiny random encoder.
"""

import random
import shutil
from dataclasses import asdict, replace
from itertools import cycle, islice
from unittest.mock import patch

from django.conf import settings
from django.contrib.auth.models import User
from more_itertools import chunked

from annotator.models import Evaluation, Flag, Project, Role
from annotator.services import accounts, attempts, evaluations, projects, scans, training
from annotator.services.importing import import_utterances
from annotator.services.insights import analyses, calls
from annotator.services.snapshots import Labelled
from annotator.services.store import migrate_if_needed
from benchmarks.interfaces import reviewing, scoring, text
from benchmarks.interfaces.table import PAPER_SIZE
from mlcore.corpus.formats import read_utterances
from mlcore.insights.formats import read_calls
from mlcore.insights.settings import InsightSettings
from tasks.reorder import reorder
from tests.tiny_model import tiny_bert

PROJECT, LEAD, PASSWORD = "timed", "lead", "a benchmark's own"
TRAINING_FILE = "train.jsonl"
# As in the paper.
_TEST_SHARE = 15_814 / PAPER_SIZE
_ANALYSED_CALLS = 100
_CATEGORIES = {"money": ["payments, prices and bank accounts"], "travel": ["trips and hotels"]}


def build(size, labelled_file, calls_file):
    migrate_if_needed()
    _add_text(size, text.varied_utterances(labelled_file))
    project, rng = Project.objects.get(slug=PROJECT), random.Random(0)
    # A small project has few rows in every list, and a large one has a full page of them.
    many = size >= PAPER_SIZE // 10
    users = _add_people(project, 120 if many else 3)
    scan = _add_scans(project, 30 if many else 1)
    _add_review(scan, users[:8], 200 if many else 3, rng)
    _add_models(project, text.varied_utterances(labelled_file), 3 if many else 1, rng)
    _add_calls(project, calls_file, max(5, size // text.TURNS_IN_A_CALL))


def _add_text(size, stream):
    file = text.save(islice(stream, size), settings.HOME / TRAINING_FILE)
    import_utterances(PROJECT, read_utterances(file))
    test_size = round(size * _TEST_SHARE)
    import_utterances(PROJECT, islice(stream, test_size), "test")
    unlabelled = (replace(u, spans=None) for u in islice(stream, test_size))
    import_utterances(PROJECT, unlabelled, "unlabeled")


def _add_scans(project, count):
    """Only the last one runs."""
    for seed in range(1, count):
        scans.launch(project, seed=seed).jobs.update(state="cancelled")
    scan = scans.launch(project)
    with patch("mlcore.detect.fast.scan_fast", scoring.scan):
        _run_jobs()
    scan.refresh_from_db()
    return scan


def _add_review(scan, users, flags, rng):
    reviewed = reviewing.simulate(scan.project, scan.queue, users, rng)
    Flag.objects.bulk_create(
        Flag(project=scan.project, utterance_id=pk, author=rng.choice(users), comment="Unsure.")
        for pk in reviewed[:flags]
    )
    reorder()


def _run_jobs():
    from tasks.attempt import attempt

    while job := attempts.claim("benchmark"):
        attempt(job)
        job.refresh_from_db()
        assert job.state == "done", job.error


def _add_people(project, count):
    lead = User.objects.create_superuser(LEAD, password=PASSWORD)
    users = [lead, *(User.objects.create(username=f"user-{n}") for n in range(1, count))]
    for user in users:
        accounts.add_member(project, user.username, Role.LEAD if user == lead else Role.ANNOTATOR)
        accounts.add_member(projects.create(f"project-of-{user}"), LEAD, Role.LEAD)
    return users


def _add_models(project, stream, seeds, rng):
    import_utterances("tiny", islice(stream, 200))
    (tiny,) = training.launch(projects.find("tiny"), labels="current", model=tiny_bert(), epochs=1)
    _run_jobs()
    tiny.refresh_from_db()
    models = training.launch(project, model=tiny_bert(), seeds=seeds)
    for model in models:
        job = attempts.claim("benchmark")
        shutil.copytree(tiny.folder, job.folder)
        model.artefact, model.seconds = job.artefact, tiny.seconds
        model.schedule, model.serving_check = tiny.schedule, tiny.serving_check
        attempts.finish(job, model.save)

    evaluations.refresh(project)
    job, test = attempts.claim("benchmark"), project.splits.get(name="test")
    ids, _, gold = zip(*Labelled(test, test.version).rows(), strict=True)
    for side, recall in [("original", 0.85), ("current", 0.9)]:
        scores, outcomes = scoring.evaluate(ids, gold, recall, rng)
        for model in (model for model in models if model.labels == side):
            evaluation = Evaluation.objects.create(
                model=model,
                test_version=test.version,
                scores=scores,
                artefact=f"{job.artefact}/model-{model.pk}",
            )
            evaluation.folder.mkdir(parents=True)
            outcomes.save(evaluation.folder)
    attempts.finish(job, lambda: None)


def _add_calls(project, file, count):
    from mlcore.insights.analysis import analyse

    real = read_calls(file)[: min(count, _ANALYSED_CALLS)]
    results = list(map(asdict, analyse(real, InsightSettings(_CATEGORIES, encoder=tiny_bert()))))
    numbered = zip(range(count), cycle(real), strict=False)
    renamed = [replace(call, id=text.call_name(n)) for n, call in numbered]
    calls.import_calls(project, calls.contents_of(renamed))
    analyses.launch(project, categories=_CATEGORIES)
    job, analysis = attempts.claim("benchmark"), analyses.start(project)
    keys = project.calls.order_by("pk").values_list("pk", flat=True)
    for batch in chunked(zip(list(keys), cycle(results), strict=False), 200):
        analyses.write(analysis, dict(batch))
    attempts.finish(job, lambda: analyses.publish(analysis))
