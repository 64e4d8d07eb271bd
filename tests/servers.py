"""Real PostgreSQL and Redis servers of the tests' own, on free loopback ports.

`python -m tests.servers COMMAND...` runs a command, such as pytest, against a fresh pair.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg2
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=120):
    """The first true value of `condition()`. The limit is generous: it only ends a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Server:
    def __init__(self, folder):
        self.folder, self.port, self.process = Path(folder), free_port(), None

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), **quiet, **self.as_user())
        eventually(self.answers)

    def stop(self):
        # For PostgreSQL this is the immediate shutdown, after which it must recover from its log.
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def as_user(self):
        return {"cwd": self.folder}


class Redis(Server):
    stop_signal = 9

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with socket.socket() as probe:
            listens = probe.connect_ex(("127.0.0.1", self.port)) == 0
        return listens and redis.Redis(port=self.port, host="127.0.0.1").ping()


class Postgres(Server):
    stop_signal = 3

    def __init__(self, folder):
        super().__init__(folder)
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(initdb).resolve().parent
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        options = ["--auth=trust", "--username=tagmend", "--encoding=UTF8", "--no-sync"]
        command = [initdb, *options, "--locale=C.UTF-8", "data"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self.as_user())

    @property
    def url(self):
        return f"postgres://tagmend@127.0.0.1:{self.port}/postgres"

    def as_user(self):
        # PostgreSQL refuses to run as root.
        return super().as_user() | ({"user": "nobody"} if os.geteuid() == 0 else {})

    def command(self):
        place = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self.programs / "postgres", "-D", "data", *place]

    def answers(self):
        try:
            psycopg2.connect(self.url).close()
        except psycopg2.OperationalError:
            return False
        return True


@contextmanager
def running(kind):
    with tempfile.TemporaryDirectory() as folder:
        server = kind(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


if __name__ == "__main__":
    with running(Postgres) as database, running(Redis) as broker:
        urls = {"TAGMEND_TEST_DATABASE_URL": database.url, "TAGMEND_TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
