from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotator.models import Job
from annotator.services import attempts, jobs, scans
from tests.factories import make_project


@pytest.fixture
def project(db):
    return make_project(train=["ring [elm](ORG)"])


@pytest.fixture
def scan(project):
    return scans.launch(project, method="paper", folds=2)


def states(scan):
    return list(scan.jobs.order_by("pk").values_list("state", flat=True))


def go_silent(job, watched_for=2 * attempts.LEASE):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - 2 * attempts.LEASE)
    attempts.reclaim_abandoned(watching_since=timezone.now() - watched_for)


def test_silence_during_an_outage_is_not_held_against_a_job(scan):
    job = attempts.claim("a")
    go_silent(job, watched_for=timedelta(seconds=1))
    assert attempts.beat(job)


def test_scanning_again_keeps_the_last_scans_choices(project):
    chosen = scans.launch(project, method="paper", folds=3, epochs=2, types=["ORG"], threshold=1.0)
    assert scans.repeat(project) == chosen
    assert project.scans.values_list("types", "threshold").get() == (["ORG"], 1.0)


def test_a_job_waits_for_those_that_it_needs(scan):
    first, second = attempts.claim("a"), attempts.claim("b")
    attempts.finish(first, lambda: None)
    assert attempts.claim("a") is None
    attempts.finish(second, lambda: None)
    assert attempts.claim("a").kind == "scan.gather"


def test_workers_that_race_never_claim_the_same_job(transactional_db):
    project = make_project()
    queued = [jobs.enqueue(project, "train", "Job").pk for _ in range(30)]

    def work(name):
        claimed = [job.pk for job in iter(lambda: attempts.claim(name), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(work, "abcd") for pk in claimed) == queued


def test_only_the_newest_attempt_stores_its_result(scan):
    stored, silent = [], attempts.claim("a")
    go_silent(silent)
    again = attempts.claim("b")
    assert (again.pk, again.attempt) == (silent.pk, 2)
    for job in (silent, again, again):
        attempts.finish(job, lambda job=job: stored.append(job.attempt))
    assert stored == [2]


def test_a_job_that_keeps_dying_fails_and_stops_its_scan(scan):
    for _ in range(attempts.MAX_CRASHES):
        go_silent(attempts.claim("a"))
    assert states(scan) == ["failed", "cancelled", "cancelled"]
    assert "went silent" in jobs.summarise(scan.jobs.all()).step


def test_a_cancelled_job_loses_its_lease_and_a_retry_keeps_what_is_done(scan):
    attempts.finish(attempts.claim("a"), lambda: None)
    running = attempts.claim("a")
    jobs.cancel(running)
    assert not attempts.beat(running)
    assert states(scan) == ["done", "cancelled", "cancelled"]
    jobs.retry(running)
    assert states(scan) == ["done", "queued", "queued"]


def test_time_left_counts_the_folds_that_have_not_begun(scan):
    job = attempts.claim("a")
    Job.objects.filter(pk=job.pk).update(started_at=timezone.now() - timedelta(minutes=4))
    attempts.report(job, 0.4, "Epoch 2 of 5", seconds_left=360)
    assert jobs.summarise(scan.jobs.all()).seconds_left == pytest.approx(360 + 600, rel=0.05)


def test_a_failure_shows_until_later_work_replaces_it(project):
    jobs.enqueue(project, "evaluate", "Scoring")
    attempts.fail(attempts.claim("a"), "No labels.")
    assert [work.step for work in jobs.activity(project)] == ["Scoring failed. No labels."]
    jobs.enqueue(project, "evaluate", "Scoring")
    attempts.finish(attempts.claim("a"), lambda: None)
    assert jobs.activity(project) == []
