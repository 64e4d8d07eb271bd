"""Time and count the queries of the lead's pages and endpoints, on a generated project.

The review is simulated: one utterance in 18.5 has a verdict, a tenth of those have a second
opinion, and a complete audit was drawn before all of them, which is its slowest case.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from itertools import accumulate

TYPES = ["PER", "ORG", "PROD", "GPE"]
WORDS = "so we spoke about the order and they said that it would ship next week to our office"
PAGES = [
    "", "progress/", "progress/changes/", "progress/reviewers/", "progress/annotators/",
    "browse/", "browse/?page=1000", "browse/?text=name77", "browse/?text=nowhere",
    "browse/?text=%C3%A9mile", "browse/?entity=name1+co", "browse/?entity=name1+co&unmarked=on",
    "browse/?type=ORG", "browse/?status=corrected", "browse/?status=unreviewed&type=PER&text=ship",
    "browse/phrases/", "browse/flags/", "browse/1000/", "settings/", "settings/members/",
]  # fmt: skip
ENDPOINTS = [
    "utterances/?type=ORG", "inconsistent-phrases/", "flags/", "progress/hit-rate/",
    "progress/audit/", "progress/test-check/", "progress/agreement/", "progress/reviewers/",
    "progress/annotators/", "progress/changes/",
]  # fmt: skip


def generate(count, rng):
    from mlcore.corpus.spans import Span
    from mlcore.corpus.utterance import Utterance

    words, names = WORDS.split(), range(1, count // 10)
    weights = list(accumulate(1 / name for name in names))
    for index in range(count):
        text, spans = " ".join(rng.choices(words, k=8)), []
        for name in rng.choices(names, cum_weights=weights, k=rng.choice([0, 0, 1, 1, 2])):
            phrase = f"Name{name} Co"
            label = TYPES[name % 4] if rng.random() > 0.05 else rng.choice(TYPES)
            spans.append(Span(len(text) + 1, len(text) + 1 + len(phrase), label))
            text += f" {phrase} {' '.join(rng.choices(words, k=4))}"
        yield Utterance(
            text, tuple(spans), document=f"call-{index // 40}", annotator=f"vendor-{index % 12}"
        )


def judge(project, items, users, rng):
    """Verdicts in bulk: through the service, one at a time, the set-up would take minutes."""
    from annotator.models import Revision, Verdict
    from annotator.services import labels
    from mlcore.corpus.spans import Span

    queue = items[0].queue
    for start in range(0, len(items), 500):
        batch = items[start : start + 500]
        rows = [item.utterance for item in batch]
        seen = dict(Revision.objects.filter(utterance__in=rows).values_list("utterance", "pk"))
        verdicts = []
        for item, row in zip(batch, rows, strict=True):
            is_wrong = rng.random() < (0.05 if queue.kind == "audit" else 0.5)
            spans = (Span(0, 2, rng.choice(TYPES)), *row.spans[1:]) if is_wrong else row.spans
            verdicts.append(
                Verdict(
                    item=item, annotator=rng.choice(users), revision_id=seen[row.pk],
                    spans=spans, is_correction=is_wrong,
                )
            )  # fmt: skip
        if queue.kind != "second-opinion":
            answers = {verdict.item.utterance: verdict.spans for verdict in verdicts}
            labels.relabel(project, answers, reason="verdict", author=users[0])
        Verdict.objects.bulk_create(verdicts)
    queue.items.update(is_open=False)


def build(size):
    from django.contrib.auth.models import User

    from annotator.models import Flag, Project, ReviewItem
    from annotator.services.importing import import_utterances
    from annotator.services.progress import audits, samples, split_check

    rng = random.Random(0)
    import_utterances("timed", generate(size, rng))
    import_utterances("timed", generate(15_814, rng), "test")
    project = Project.objects.get(slug="timed")
    users = [User.objects.create(username=f"user-{number}") for number in range(8)]
    project.memberships.create(user=users[0], role="lead")
    for name, start in [
        ("start an audit", lambda: audits.start(project, audits.DEFAULT_SIZE)),
        ("start the test split's check", lambda: split_check.start(project)),
    ]:
        began = time.perf_counter()
        start()
        print(f"{name}: {1000 * (time.perf_counter() - began):.0f} ms")
    audit = audits.newest(project).audit.queue
    judge(project, list(audit.items.select_related("utterance")), users, rng)

    split = audit.split
    ranked, second = (
        project.queues.create(split=split, kind=k) for k in ("ranked", "second-opinion")
    )
    chosen = rng.sample(list(samples.unread(split).values_list("pk", flat=True)), int(size / 18.5))
    ReviewItem.objects.bulk_create(
        ReviewItem(queue=ranked, utterance_id=pk, rank=0) for pk in chosen
    )
    items = list(ranked.items.select_related("utterance"))
    judge(project, items, users, rng)
    again = [ReviewItem(queue=second, utterance=i.utterance, source=i, rank=0) for i in items[::10]]
    judge(project, ReviewItem.objects.bulk_create(again), users, rng)
    Flag.objects.bulk_create(
        Flag(project=project, utterance_id=pk, author=users[1], comment="Unsure.")
        for pk in chosen[:200]
    )


def measure(repeats):
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get(username="user-0"))
    client.get("/")
    urls = [f"/projects/timed/{page}" if page else "/" for page in PAGES]
    print("| Address | First, ms | Median, ms | Median CPU, ms | Queries |\n|---|---|---|---|---|")
    for url in urls + [f"/api/v1/projects/timed/{endpoint}" for endpoint in ENDPOINTS]:
        wall, cpu = [], []
        for _ in range(repeats):
            began, began_cpu = time.perf_counter(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                response = client.get(url)
            wall.append(time.perf_counter() - began)
            cpu.append(time.process_time() - began_cpu)
            assert response.status_code == 200, url
        times = (wall[0], statistics.median(wall), statistics.median(cpu))
        print(f"| `{url}` | {' | '.join(f'{1000 * t:.0f}' for t in times)} | {len(queries)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=55_522)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--home", help="keep the project here, and use it again next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TAGMEND_HOME"] = options.home or scratch
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        import django

        django.setup()
        from annotator.models import Project
        from annotator.services.store import migrate_if_needed

        migrate_if_needed()
        if not Project.objects.filter(slug="timed").exists():
            build(options.utterances)
        measure(options.repeats)


if __name__ == "__main__":
    main()
