"""Real processes, really killed. No acknowledged verdict is lost, and no fold is done twice."""

import json
import os
import signal
import subprocess
import threading
import uuid
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.installation import descendants, have_ended, write_calls
from tests.servers import Postgres, Redis, eventually, running

PAPER = ["--method", "paper", "--folds", 2, "--epochs", 1, "--threshold=-100"]
ATTEMPT = "tasks.attempt"


@pytest.fixture
def calls(tmp_path):
    write_calls(tmp_path / "calls.jsonl", 8, with_errors=True)
    return tmp_path / "calls.jsonl"


def outcome(app):
    return [(job["state"], job["attempt"]) for job in app.jobs()]


def review_through_outages(app, count, acknowledged):
    """As the desk does: a verdict is sent again, with the same key, until it is acknowledged."""

    def answered(request):
        def success():
            with suppress(httpx.TransportError):
                answer = request()
                assert answer.status_code not in range(400, 500), answer.text
                return answer.is_success and answer

        return eventually(success)

    for _ in range(count):
        item, key = answered(lambda: app.api.post("review/next/")).json(), str(uuid.uuid4())
        answered(lambda item=item, key=key: app.give_verdict(item, [], key=key))
        acknowledged.append(item["utterance"]["position"])


def review_during(app, disturbance):
    acknowledged = []
    reviewer = threading.Thread(target=review_through_outages, args=(app, 30, acknowledged))
    reviewer.start()
    eventually(lambda: len(acknowledged) >= 5 or not reviewer.is_alive())
    disturbance()
    reviewer.join()
    assert len(set(acknowledged)) == app.api.get("progress/hit-rate/").json()["verdicts"] == 30
    exported = app.api.get("export/").text.splitlines()
    assert all(json.loads(exported[position])["spans"] == [] for position in acknowledged)


def test_a_killed_worker_and_a_killed_server_lose_nothing(install, calls):
    app = install()
    app.run("import", "calls", calls)
    password = app.sign_up("calls")
    server = app.serve()
    scan = app.start("scan", "calls", *PAPER)
    eventually(lambda: outcome(app)[:2] == [("done", 1), ("running", 1)])
    fold = eventually(lambda: descendants(server, ATTEMPT) or descendants(scan, ATTEMPT))
    fold[0].parent().kill()
    assert scan.wait(300) == 0
    assert have_ended(fold)
    assert outcome(app) == [("done", 1), ("done", 2), ("done", 1)]

    def kill_and_start_again():
        workers = descendants(server)
        server.kill()
        eventually(lambda: have_ended(workers))
        app.serve()

    review_during(app, kill_and_start_again)
    log = app.log.read_text()
    secrets = [password, app.token, "brightwell", "thanks for"]
    assert [secret for secret in secrets if secret in log] == []


def test_two_workers_share_a_scan_through_restarts_of_redis_and_postgresql(
    install, calls, tmp_path
):
    with running(Postgres) as database, running(Redis) as broker:
        shared = {
            "DATABASE_URL": database.url,
            "REDIS_URL": broker.url,
            "ARTEFACTS": tmp_path / "files",
        }
        app, other = install("first", **shared), install("second", **shared)
        app.run("import", "calls", calls)
        app.sign_up("calls")
        hosts = [app.serve(), other.start("worker")]
        scan = app.start("scan", "calls", *PAPER)
        eventually(lambda: all(descendants(host, ATTEMPT) for host in hosts))
        broker.stop()
        broker.start()
        # The same wake-up call, delivered many times.
        for _ in range(5):
            app.api.post(f"jobs/{app.jobs()[0]['id']}/retry/").raise_for_status()
        assert scan.wait(300) == 0
        assert outcome(app) == [("done", 1)] * 3

        review_during(app, lambda: (database.stop(), database.start()))
        eventually(lambda: app.api.get("scans/").json()["results"][0]["queued"] == 80 - 30)
        app.close()
        other.close()


def test_an_import_that_is_killed_half_way_leaves_nothing(install, calls, tmp_path):
    app, large = install(), tmp_path / "large.jsonl"
    rows = ({"text": f"call number {n}", "spans": []} for n in range(40_000))
    large.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    app.run("import", "calls", calls)
    before = app.run("export", "calls")

    importer = app.start("import", "calls", large)
    eventually(lambda: app.count_rows("annotator_utterance") > 80)
    importer.kill()
    importer.wait()
    assert app.run("export", "calls") == before
    app.run("import", "calls", large)
    assert app.count_rows("annotator_utterance") == 80 + 40_000


def test_jobs_that_cannot_work_fail_with_their_cause_and_can_be_retried(install, calls, tmp_path):
    app = install()
    app.run("import", "calls", calls)
    missing = app.attempt("scan", "calls", "--model", "nobody/no-model")
    assert missing.returncode == 1
    assert "nobody/no-model could not be downloaded" in missing.stderr

    # The kernel ends a process that runs out of memory with SIGKILL.
    scan = app.start("scan", "calls")
    while scan.poll() is None:
        for attempt in descendants(scan, ATTEMPT):
            with suppress(psutil.NoSuchProcess):
                attempt.kill()
    assert scan.returncode == 1
    assert "stopped 3 times" in app.log.read_text()
    assert "ran out of memory" in app.log.read_text()
    assert "Scan 2: 80 utterances are queued" in app.run("scan", "calls")


def test_a_full_disk_fails_the_job_until_there_is_room(install, calls, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("Mounting a small disk takes root.")
    try:
        app = install(ARTEFACTS=disk)
        app.run("import", "calls", calls)
        (disk / "ballast").write_bytes(bytes(4 * 2**20 - 8192))
        failed = app.attempt("scan", "calls")
        assert (failed.returncode, "is full" in failed.stderr) == (1, True), failed.stderr
        (disk / "ballast").unlink()
        assert "Scan 1: 80 utterances are queued" in app.run("scan", "calls")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize(
    ("command", "stop", "state"),
    [("scan", signal.SIGINT, "cancelled"), ("serve", signal.SIGTERM, "queued")],
)
def test_stopping_leaves_no_process_and_no_running_job(install, calls, command, stop, state):
    # A shell's background job ignores SIGINT, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    app = install()
    if command == "scan":
        app.run("import", "calls", calls)
    process = app.start("scan", "calls") if command == "scan" else app.serve("--demo")
    eventually(lambda: descendants(process, ATTEMPT))
    children = descendants(process)
    os.kill(process.pid, stop)
    assert process.wait(60) == (130 if command == "scan" else 0)
    assert have_ended(children)
    assert app.count_rows(f"annotator_job WHERE state != '{state}'") == 0
    assert "Traceback" not in app.log.read_text()
