"""Tagmend as its users run it: real commands, a real server and real workers."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil

from annotator.demo.utterances import generate_calls, plant_errors
from mlcore.corpus.spans import spans_to_dicts
from tests.servers import eventually, free_port

TAGMEND = Path(sys.executable).with_name("tagmend")


def write_calls(path, count, *, with_errors=False):
    """Generated calls as JSONL. Returns their correct utterances."""
    correct = list(generate_calls(path.stem, count))
    rows = (
        {"text": u.text, "spans": spans_to_dicts(u.spans), "document": u.document}
        for u in (plant_errors(iter(correct)) if with_errors else correct)
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return correct


class Installation:
    def __init__(self, home, **settings):
        self.home, self.port, self.processes, self.api = home, free_port(), [], None
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("TAGMEND_", "DJANGO_"))
        }
        chosen = {f"TAGMEND_{name}": str(value) for name, value in settings.items()}
        self.env = {**inherited, **chosen, "TAGMEND_HOME": str(home)}
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_suffix(".log")

    def attempt(self, *arguments):
        command = [TAGMEND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [TAGMEND, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        server = self.start("serve", "--port", self.port, *arguments)
        eventually(lambda: self.is_healthy() or server.poll() is not None)
        assert server.poll() is None, self.log.read_text()
        return server

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success
        return False

    def sign_up(self, project, role="lead"):
        """Create a user named like the role, make `api` theirs, and return their password."""
        password = self.run("adduser", role, "--project", project, "--role", role).strip()
        self.use_token(self.run("token", role).strip(), project)
        return password

    def use_token(self, token, project):
        self.token, headers = token, {"Authorization": f"Token {token}"}
        base = f"{self.url}/api/v1/projects/{project}/"
        self.api = httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False)

    def jobs(self):
        return self.api.get("jobs/").raise_for_status().json()["results"][::-1]

    def give_verdict(self, item, spans, **more):
        url = f"{self.url}/api/v1/review-items/{item['id']}/verdict/"
        return self.api.post(url, json={"spans": spans, **more})

    def count_rows(self, table):
        """In the embedded store."""
        with closing(sqlite3.connect(self.home / "tagmend.sqlite3")) as store:
            return store.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(60)


def descendants(process, module=""):
    """The living processes below `process` that run this module."""
    found = []
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [child] if module in " ".join(child.cmdline()) else []
    return found


def have_ended(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    return not any(map(is_alive, processes))
