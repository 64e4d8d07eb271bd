"""Time the review desk against a real `tagmend serve`, and Label Studio's page beside it.

The calls are synthetic, and the review is simulated. The scan uses a tiny random encoder, which
keeps it short: the order of the queue is poor, but the worker reorders it as usual.
"""

import argparse
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from benchmarks import desk_pages
from mlcore.corpus.formats import read_utterances, write_utterances
from tests.tiny_model import tiny_bert

TAGMEND = Path(sys.executable).with_name("tagmend")
PROJECT = "timed"
ANNOTATORS = [f"annotator-{number}" for number in range(8)]


def tagmend(*arguments):
    return subprocess.check_output([TAGMEND, *map(str, arguments)], text=True).strip()


def build(home, size):
    """Returns the annotators' passwords and tokens."""
    import django

    django.setup()
    from annotator.demo.utterances import generate_calls, plant_errors

    utterances = list(islice(plant_errors(generate_calls("call", size)), size))
    (home / "calls.jsonl").write_text("".join(write_utterances(utterances, "jsonl")))
    tagmend("import", PROJECT, home / "calls.jsonl")
    tagmend("scan", PROJECT, "--model", tiny_bert())
    join = ["--project", PROJECT, "--role", "annotator"]
    return {name: (tagmend("adduser", name, *join), tagmend("token", name)) for name in ANNOTATORS}


@contextmanager
def serving():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([TAGMEND, "serve", "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        while server.poll() is None:
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/healthz"):
                break
            time.sleep(0.2)
        yield port
    finally:
        server.terminate()
        server.wait()


def annotate(port, token, verdicts, pause):
    """Each item's id, and the milliseconds that its `next/` and its verdict took together."""
    rng, results = random.Random(token), []
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def post(path, body):
        connection.request("POST", f"/api/v1/{path}", json.dumps(body), headers)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
        return json.load(response)

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for _ in range(verdicts):
            time.sleep(rng.uniform(0, 2 * pause))
            started = time.perf_counter()
            item = post(f"projects/{PROJECT}/review/next/", {})
            spans = item[rng.choice(["spans", "suggestion"])]
            post(f"review-items/{item['id']}/verdict/", {"spans": spans})
            results.append((item["id"], 1000 * (time.perf_counter() - started)))
    return results


def time_annotators(port, tokens, verdicts, pause):
    with ThreadPoolExecutor(len(tokens)) as pool:
        runs = pool.map(lambda token: annotate(port, token, verdicts, pause), tokens)
        ids, waits = zip(*(result for run in runs for result in run), strict=True)
    twice = sum(count > 1 for count in Counter(ids).values())
    report(f"{len(tokens)} at the API, {pause} s between items; {twice} served twice", waits)


def report(name, milliseconds):
    median, p95 = np.percentile(milliseconds, [50, 95])
    print(f"| {name} | {len(milliseconds)} | {median:.0f} | {p95:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=55_522)
    parser.add_argument("--verdicts", type=int, default=40, help="for each annotator and run")
    parser.add_argument("--pauses", type=float, nargs="*", default=[1, 0.2, 0])
    parser.add_argument("--label-studio", help="the address of a throwaway one, or its command")
    parser.add_argument("--home", type=Path, help="keep the project here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch)
        os.environ |= {"TAGMEND_HOME": str(home), "DJANGO_SETTINGS_MODULE": "annotator.settings"}
        if not (kept := home / "annotators.json").exists():
            kept.write_text(json.dumps(build(home, options.utterances)))
        passwords, tokens = zip(*json.loads(kept.read_text()).values(), strict=True)

        print("| | Verdicts | Median, ms | 95th percentile, ms |\n|---|---|---|---|")
        with serving() as port:
            url = f"http://127.0.0.1:{port}/projects/{PROJECT}/review/"
            waits = desk_pages.time_tagmend(url, ANNOTATORS[0], passwords[0], options.verdicts)
            report("Tagmend, key to next item", waits)
            for pause in options.pauses:
                time_annotators(port, tokens, options.verdicts, pause)
        if options.label_studio:
            utterances = list(read_utterances(home / "calls.jsonl"))
            waits = desk_pages.time_label_studio(options.label_studio, utterances, options.verdicts)
            report("Label Studio, key to next task", waits)


if __name__ == "__main__":
    main()
