import json

import numpy as np
import pytest
from scipy.special import log_softmax

from mlcore.corpus.tags import spans_to_tags, tag_set
from mlcore.detect import scores
from mlcore.detect.ranker import Ranker
from mlcore.errors import InputError
from tests.factories import TYPES
from tests.scans import CLEAN, NOISY, order

TAGS = tag_set(TYPES)
UTTERANCES = NOISY[:200]


def given_tags(utterance):
    return [TAGS.index(tag) for tag in spans_to_tags(utterance.bounds(), utterance.spans)]


@pytest.fixture
def predictions(tmp_path, monkeypatch):
    """A model that mostly agrees with the given tags."""
    monkeypatch.setattr(scores, "_UTTERANCES_AT_ONCE", 37)
    rng = np.random.default_rng(0)
    logits = [8 * np.eye(len(TAGS))[given_tags(u)] for u in UTTERANCES]
    each = [log_softmax(row + rng.normal(0, 2.5, row.shape), axis=1) for row in logits]
    fold_of = rng.integers(3, size=len(each))
    folds = [np.vstack([each[n] for n in np.flatnonzero(fold_of == k)]) for k in range(3)]
    scores.write_paper_scores(UTTERANCES, TYPES, tmp_path, fold_of, folds)
    return each


def algorithm_1(predictions, threshold, label=""):
    return {
        index
        for index, (utterance, rows) in enumerate(zip(UTTERANCES, predictions, strict=True))
        for given, row in zip(given_tags(utterance), rows, strict=True)
        if row.max() - row[given] > threshold and TAGS[row.argmax()].endswith(label)
    }


@pytest.mark.parametrize("label", ["", "ORG"])
@pytest.mark.parametrize("threshold", [0.0, 2.0])
def test_the_queue_is_that_of_algorithm_1(tmp_path, predictions, label, threshold):
    expected = algorithm_1(predictions, threshold, label)
    ranking = Ranker(tmp_path, [label] if label else [], threshold).rank({})
    assert {finding.index for finding in ranking.findings} == expected != set()
    assert ranking.remaining == len(expected)
    assert scores.queue_sizes(tmp_path, [threshold])[label or None] == [len(expected)]
    gaps = [finding.score for finding in ranking.findings]
    assert gaps == sorted(gaps, reverse=True)


def test_the_threshold_is_two_unless_it_is_given(tmp_path, predictions):
    assert set(order(Ranker(tmp_path))) == algorithm_1(predictions, 2.0)
    assert len(order(Ranker(tmp_path, threshold=-100))) == len(UTTERANCES)


def test_verdicts_leave_the_papers_order_alone(tmp_path, predictions):
    ranker = Ranker(tmp_path, threshold=0)
    before = order(ranker)
    assert order(ranker, {n: CLEAN[n].spans for n in before[:20]}) == before[20:]


def test_an_unknown_type_is_named(tmp_path, predictions):
    with pytest.raises(InputError, match=r"no entity type LOC\. The types are GPE, ORG"):
        Ranker(tmp_path, ["LOC"])


def test_scores_of_another_version_are_refused(tmp_path, predictions):
    about = tmp_path / "scores.json"
    about.write_text(json.dumps({**json.loads(about.read_text()), "version": 2}))
    with pytest.raises(InputError, match="Scan again"):
        Ranker(tmp_path)
