from dataclasses import replace

import numpy as np
import pytest

from mlcore.corpus.utterance import Utterance
from mlcore.detect import fast
from mlcore.detect.features import passage_offsets
from mlcore.detect.ranker import Ranker
from mlcore.detect.words import read_words
from mlcore.errors import InputError
from tests.factories import TYPES, utterance
from tests.scans import CLEAN, NOISY, WRONG, order, scan, scanned


def lift(folder):
    """How many times as many errors the top of the queue holds as a random draw."""
    top = order(Ranker(folder), limit=len(WRONG) // 2)
    return np.mean([index in WRONG for index in top]) / (len(WRONG) / len(NOISY))


def test_planted_errors_come_first():
    assert lift(scanned()) > 3


def test_a_split_larger_than_the_sample_is_scored_in_full(tmp_path, monkeypatch):
    monkeypatch.setattr(fast, "SAMPLE_WORDS", 4500)
    monkeypatch.setattr(fast, "WORDS_AT_ONCE", 700)
    shares = []
    scan(NOISY, tmp_path, progress=lambda share, step: shares.append(share))
    assert sum(len(u.words()) for u in NOISY) > 1.3 * fast.SAMPLE_WORDS
    assert sorted(order(Ranker(tmp_path))) == list(range(len(NOISY)))
    assert lift(tmp_path) > 2
    assert shares == sorted(shares)
    assert 0.8 < shares[-1] <= 1


def test_the_sample_keeps_a_rare_type(monkeypatch):
    monkeypatch.setattr(fast, "SAMPLE_WORDS", 40)
    utterances = [utterance("ask [ana](PER)")] * 500 + [utterance("in [oslo](GPE)")] * 5
    words = read_words(utterances, TYPES, {})
    sampled = fast._sample(words, passage_offsets(words), seed=0)
    assert sampled[-5:].all()
    assert sampled.sum() == 20


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    copies = [utterance(f"{word} for [calling](GPE) us") for word in ("thanks", "Thanks")] * 15
    long = utterance("okay so " * 400 + "thank [you](PER)")
    odd = [Utterance("", ()), utterance("\u200b 😀 [北京](GPE)"), utterance("face[book](ORG)ing")]
    utterances = [*copies, long, *odd, *CLEAN]
    ranking = Ranker(scan(utterances, tmp_path_factory.mktemp("scan"))).rank({}, limit=1000)
    return {finding.index: finding for finding in ranking.findings}, utterances


def test_copies_do_not_vouch_for_each_other(awkward):
    findings, _ = awkward
    assert {(findings[n].kind, findings[n].suggestion) for n in range(30)} == {("spurious", ())}
    assert min(findings[n].chance for n in range(30)) > 0.5


def test_the_end_of_a_long_utterance_is_read(awkward):
    findings, utterances = awkward
    assert findings[30].suspect == utterances[30].spans[0]
    assert findings[30].chance > 0.5


def test_every_utterance_with_a_word_is_ranked(awkward):
    findings, utterances = awkward
    assert set(findings) == {n for n, u in enumerate(utterances) if u.text}


def test_a_second_scan_starts_from_the_verdicts(tmp_path):
    reviewed = order(Ranker(scanned()), limit=40)
    verdicts = {n: CLEAN[n].spans for n in reviewed}
    current = [replace(u, spans=verdicts.get(n, u.spans)) for n, u in enumerate(NOISY)]
    ranker = Ranker(scan(current, tmp_path, settled={n: NOISY[n].spans for n in reviewed}))
    left = WRONG - set(reviewed)
    first = order(Ranker(scanned()))[40:][: len(left)]
    second = order(ranker, verdicts)
    assert not set(second) & set(reviewed)
    assert len(left & set(second[: len(left)])) > len(left & set(first))
    assert all(ranker.given_spans(n) == NOISY[n].spans for n in reviewed)


def test_a_passage_stays_within_one_document():
    names = ["a", "a", "b", "", "", "b"]
    words = read_words([utterance("hi [ana](PER)", document=name) for name in names], TYPES, {})
    assert passage_offsets(words).tolist() == [0, 4, 6, 8, 10, 12]


@pytest.mark.parametrize(
    ("markups", "cause"),
    [(["a", "b", "c"], "No utterance has an entity"), (["[a](PER)", "A", "b"], "3 folds need")],
)
def test_a_split_with_too_little_to_learn_from_is_refused(tmp_path, markups, cause):
    with pytest.raises(InputError, match=cause):
        scan(map(utterance, markups), tmp_path)


def test_the_smallest_split_that_fills_the_folds_is_scanned(tmp_path):
    scan(map(utterance, ["[a](PER)", "b", ""]), tmp_path)
    assert sorted(order(Ranker(tmp_path))) == [0, 1]
