"""Seeded round trips for every format and scheme, and fuzzing of every reader."""

import itertools
import json
import os
import random
from contextlib import suppress

import pytest

from mlcore.corpus.formats import FORMATS, Layout, write_utterances
from mlcore.corpus.schemes import SCHEMES
from mlcore.corpus.spans import Span, checked_spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError

PIECES = [
    *["ring", "Zoë", "Elm's", "北风公司", "👩\u200d🔧", "e\u0301", "#", "#1", "O", "B-ORG", "_"],
    *["-", "=SUM(A1)", "'=1", "NA", "007", "1", "word", "tag"],
    *["-DOCSTART-", "```", "//", '"', '""', ",", ";", "|", "{", "[", "\\", "\u200b"],
    *[" "] * 20,
    *["\t", "\n", "\r\n", "\xa0", "\u2028", "\x1c", "\x85"],
]
ROUNDS = int(os.environ.get("TAGMEND_TEST_ROUNDS", "25"))
BARE_TYPES = ["PER", "creative-work", "地名"]
TYPES = [*BARE_TYPES, "Big City", "O", "B-X", "=A1"]
LABELLED = [name for name in FORMATS if name != "text"]
KEEP_TEXT = [name for name in LABELLED if name not in ("conll", "csv", "tsv")]


def random_utterances(rng, types=TYPES):
    utterances = []
    for number in range(rng.randint(1, 5)):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 12)))
        edges = sorted(rng.choices(range(len(text) + 1), k=rng.randint(0, 5)))
        spans = [
            Span(start, end, rng.choice(types))
            for start, end in itertools.pairwise(edges)
            if text[start:end].strip() and rng.random() < 0.7
        ]
        text = text if number or text.strip() else "okay"
        labelled = rng.random() < 0.9 or not text.strip()
        spans = checked_spans(text, spans) if labelled else None
        utterances.append(Utterance(text, spans, id=f"u{number}", document=f"call{number // 2}"))
    return utterances


def outline(utterance):
    """The text and the entities, apart from spaces."""

    def squeezed(end, start=0):
        return "".join(utterance.text[start:end].split())

    spans = utterance.spans and [(squeezed(a), squeezed(b, a), t) for a, b, t in utterance.spans]
    return squeezed(None), spans


def documents(utterances):
    names = [utterance.document for utterance in utterances]
    return [names.index(name) for name in names]


@pytest.mark.parametrize("format", LABELLED)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_labels_survive_every_format_and_scheme(files, format, scheme):
    for seed in range(ROUNDS):
        rng = random.Random(f"{format}{scheme}{seed}")
        given = random_utterances(rng, BARE_TYPES if scheme == "IO" else TYPES)
        written = "".join(write_utterances(given, format, Layout(scheme=scheme)))
        name = f"a{FORMATS[format].suffix}"
        found = files.read(name, written, offsets="code-points")
        assert list(map(outline, found)) == list(map(outline, given)), written
        assert documents(found) == documents(given), written
        if format in KEEP_TEXT:
            assert [(u.text, u.spans, u.id) for u in found] == [
                (u.text, u.spans, u.id) for u in given
            ]
        assert files.rewritten(name, written, format=format, offsets="code-points") == written


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(files, format):
    junk = [*PIECES, "null", "[]", "{}", "1e999", "-1", "true", ":", "\n\n", "\0", "\udcff"]
    for seed in range(ROUNDS * 4):
        rng = random.Random(f"{format}{seed}")
        content = "".join(write_utterances(random_utterances(rng), format))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content = content[:at] + rng.choice(junk) + content[at + rng.choice([0, 1, 5, 400]) :]
        with suppress(InputError):
            data = content.encode(errors="surrogateescape")
            files.rewritten(f"a{FORMATS[format].suffix}", data)


@pytest.mark.parametrize("format", KEEP_TEXT)
def test_a_json_value_of_the_wrong_kind_is_read_or_refused_but_never_crashes(files, format):
    for seed in range(ROUNDS * 4):
        rng = random.Random(f"{format}{seed}")
        written = "".join(write_utterances(random_utterances(rng), format))
        records = json.loads(
            written if written[0] == "[" else f"[{written[:-1].replace(chr(10), ',')}]"
        )
        parent, key = records, rng.randrange(len(records))
        while isinstance(inner := parent[key], dict | list) and inner and rng.random() < 0.85:
            parent, key = (
                inner,
                rng.choice(list(inner if isinstance(inner, dict) else range(len(inner)))),
            )
        parent[key] = rng.choice([None, True, -1, 1.5, "", "x", [], [None], [[]], {}, {"text": 1}])
        with suppress(InputError):
            for target in ("", "jsonl", "csv"):
                files.rewritten("a.jsonl", records, {0: ()}, target)
