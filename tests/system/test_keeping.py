"""Backups, erasure and deletion, through the real commands."""

import json
import sqlite3
import zipfile
from contextlib import closing

from tests.installation import write_calls
from tests.servers import Postgres, eventually, running

CALLER = "quetzalina"


def files_holding(folder, text):
    return [p for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def without_scan_files(backup):
    """As if they were pruned while the backup was being made."""
    copy = backup.with_name("pruned.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(copy, "w") as target:
        kept = [name for name in source.namelist() if "/scan.fast-" not in name]
        assert kept != source.namelist()
        for name in kept:
            target.writestr(name, source.read(name))
    return copy


def test_a_project_moves_to_postgresql_whole_and_a_call_is_erased_for_good(install, tmp_path):
    old, backup = install("old"), tmp_path / "backup.zip"
    train, test, lines = (tmp_path / name for name in ("train.jsonl", "test.jsonl", "lines.txt"))
    write_calls(train, 6, with_errors=True)
    private = {"text": f"this is {CALLER}", "spans": [{"start": 8, "end": 18, "label": "PER"}]}
    train.write_text(json.dumps(private | {"document": "private"}) + "\n" + train.read_text())
    write_calls(test, 2)
    lines.write_text("this is maria from brightwell\n")
    old.run("import", "calls", train)
    old.sign_up("calls")
    old.serve()
    old.run("scan", "calls")
    for _ in range(5):
        item = old.api.post("review/next/").json()
        old.give_verdict(item, item["suggestion"]).raise_for_status()
    old.run("import", "calls", test, "--split", "test")
    old.run("train", "calls", "--labels", "current", "--epochs", 6, "--learning-rate", 0.003)
    old.run("backup", backup)

    def everything(app):
        report = json.loads(app.run("report", "calls", "--json"))["after"]["types"]
        exports = [
            app.api.get("export/", params={"content": c}).text for c in ("current", "changes")
        ]
        return report, exports, app.run("predict", "calls", lines)

    with running(Postgres) as database:
        new = install("new", DATABASE_URL=database.url)
        # So that every id differs from the old one.
        new.run("import", "earlier", test)
        new.serve()
        new.run("restore", backup)
        new.use_token(old.token, "calls")
        assert everything(new) == everything(old)
        following = [app.api.post("review/next/").json() for app in (old, new)]
        assert following[0]["utterance"]["text"] == following[1]["utterance"]["text"]
        new.give_verdict(following[1], []).raise_for_status()
        eventually(lambda: new.api.get("scans/").json()["results"][0]["queued"] == 61 - 6)
        assert "already" in new.attempt("restore", backup).stderr
        new.run("backup", tmp_path / "again.zip", "--project", "calls")
        new.run("erase", "calls", "private")
        assert len(new.run("export", "calls").splitlines()) == 60
        new.close()

    assert files_holding(old.home, CALLER)
    job = old.api.post("erase-call/", json={"call": "private"}).raise_for_status().json()
    eventually(lambda: old.api.get(f"jobs/{job['id']}/").json()["state"] == "done")
    assert files_holding(old.home, CALLER) == []
    assert len(old.run("export", "calls").splitlines()) == 60

    old.api.post("delete/", json={"confirm": "calls"}).raise_for_status()
    assert old.api.get("").status_code == 404
    eventually(lambda: old.count_rows("annotator_project") == 0)
    old.run("restore", without_scan_files(tmp_path / "again.zip"))
    assert old.api.get("progress/hit-rate/").json()["verdicts"] == 6
    old.run("delete", "calls", "--confirm", "calls")
    assert files_holding(old.home, "brightwell") == []


def test_what_a_newer_tagmend_wrote_is_refused(install, tmp_path):
    app, backup = install(), tmp_path / "backup.zip"
    with zipfile.ZipFile(backup, "w") as archive:
        archive.writestr("tagmend-backup.json", json.dumps({"format": 99}))
    assert "A newer Tagmend wrote this backup" in app.attempt("restore", backup).stderr
    backup.write_text("not an archive")
    assert "not a Tagmend backup" in app.attempt("restore", backup).stderr
    with closing(sqlite3.connect(app.home / "tagmend.sqlite3")) as store, store:
        store.execute(
            "INSERT INTO django_migrations VALUES (999, 'annotator', '9999_later', '2030-01-01')"
        )
    assert "A newer Tagmend wrote this store" in app.attempt("token", "anyone").stderr
