"""Fifty simulated annotators on PostgreSQL and Redis, while a real scan runs beside them."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks import desk
from tests.servers import Postgres, Redis, running


def sign_up(count):
    from annotator.models import Role
    from annotator.services import accounts, projects

    names = [f"crowd-{number}" for number in range(count)]
    for name in names:
        accounts.add_member(projects.find(desk.PROJECT), name, Role.ANNOTATOR)
    return [accounts.issue_token(accounts.find_user(name)) for name in names]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=55_522)
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--verdicts", type=int, default=30, help="for each annotator")
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between verdicts")
    options = parser.parse_args()
    with (
        running(Postgres) as database,
        running(Redis) as broker,
        tempfile.TemporaryDirectory() as home,
    ):
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
            "TAGMEND_HOME": home,
            "TAGMEND_DATABASE_URL": database.url,
            "TAGMEND_REDIS_URL": broker.url,
        }
        desk.build(Path(home), options.utterances)
        tokens = sign_up(options.annotators)
        with desk.serving() as port:
            scan = subprocess.Popen([desk.TAGMEND, "scan", desk.PROJECT], stdout=subprocess.DEVNULL)
            try:
                # Any answer but 200 ends the run with an error.
                desk.time_annotators(port, tokens, options.verdicts, options.pause)
                print(f"The scan was still running at the end: {scan.poll() is None}")
            finally:
                scan.terminate()
                scan.wait()


if __name__ == "__main__":
    main()
