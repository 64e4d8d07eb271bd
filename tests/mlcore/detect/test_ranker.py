import random
import re
import subprocess
import sys

import numpy as np
import pytest

from mlcore.corpus.spans import Span, checked_spans
from mlcore.detect.learner import LearningRows, Weights
from mlcore.detect.ranker import Ranker
from mlcore.detect.scores import Scores
from tests.factories import TYPES
from tests.scans import CLEAN, NOISY, WRONG, order, scanned


def review(ranker, count, answer=lambda finding: CLEAN[finding.index].spans):
    verdicts = {}
    while len(verdicts) < count:
        verdicts |= {f.index: answer(f) for f in ranker.rank(verdicts, limit=5).findings}
    return verdicts


def wasted(indexes):
    hits = np.flatnonzero([index in WRONG for index in indexes])
    goal = int(0.8 * len(hits))
    return hits[goal] - goal


def test_verdicts_save_reviews():
    static = order(Ranker(scanned()))
    ranker = Ranker(scanned())
    verdicts = review(ranker, 2 * len(WRONG))
    assert wasted([*verdicts, *order(ranker, verdicts)]) < wasted(static) / 2


def test_a_few_corrections_raise_the_chance_of_the_same_error():
    ranker = Ranker(scanned())
    alike = [n for n in sorted(WRONG) if NOISY[n].annotator == "vendor-a"]

    def chance(verdicts):
        findings = ranker.rank(verdicts, limit=len(NOISY)).findings
        return np.mean([finding.chance for finding in findings if finding.index in alike[5:]])

    assert chance({n: CLEAN[n].spans for n in alike[:5]}) > chance({}) + 0.1


def test_undone_verdicts_are_forgotten():
    ranker = Ranker(scanned())
    static = ranker.rank({})
    assert order(ranker, review(ranker, 40)) != order(Ranker(scanned()))[40:]
    assert ranker.rank({}) == static


def test_a_new_ranker_agrees_with_one_that_saw_every_verdict_come():
    ranker = Ranker(scanned())
    verdicts = review(ranker, 60)
    kept, new = (r.rank(verdicts, limit=len(NOISY)).findings for r in (ranker, Ranker(scanned())))
    chances = {finding.index: finding.chance for finding in kept}
    assert max(abs(finding.chance - chances[finding.index]) for finding in new) < 0.05


def at_random(finding):
    rng = random.Random(finding.index)
    return tuple(span._replace(label=rng.choice(TYPES)) for span in NOISY[finding.index].spans)


@pytest.mark.parametrize("answer", [lambda f: NOISY[f.index].spans, at_random])
def test_useless_verdicts_leave_the_static_order(answer):
    ranker = Ranker(scanned())
    static = order(ranker)
    verdicts = review(ranker, 80, answer)
    assert order(ranker, verdicts) == [index for index in static if index not in verdicts]


def test_skipped_and_reviewed_utterances_leave_the_queue():
    ranking = Ranker(scanned()).rank({3: CLEAN[3].spans}, skip=[3, 4], limit=len(NOISY))
    assert {f.index for f in ranking.findings} == set(range(len(NOISY))) - {3, 4}
    assert ranking.remaining == len(NOISY) - 2


def test_a_verdict_may_use_a_type_that_the_scan_never_saw():
    assert len(order(Ranker(scanned()), {0: (Span(0, 2, "NEW"),)})) == len(NOISY) - 1


def test_every_finding_proposes_a_well_formed_change_of_its_suspect():
    ranker = Ranker(scanned())
    findings = ranker.rank(review(ranker, 20), limit=len(NOISY)).findings
    for finding in findings:
        utterance = NOISY[finding.index]
        assert checked_spans(utterance.text, finding.suggestion) == finding.suggestion
        assert finding.suspect in set(finding.suggestion) ^ set(utterance.spans)
        assert 0 < finding.chance < 1
    assert np.diff([finding.chance for finding in findings]).max() < 1e-5
    top = [finding for finding in findings[:30] if finding.index in WRONG]
    assert np.mean([f.suggestion == CLEAN[f.index].spans for f in top]) > 0.6


def test_types_narrow_the_queue_to_suggestions_of_those_types():
    ranking = Ranker(scanned(), ["ORG"]).rank({}, limit=20)
    assert 20 < ranking.remaining < len(NOISY)
    for finding in ranking.findings:
        added = set(finding.suggestion) - set(NOISY[finding.index].spans)
        assert "ORG" in {span.label for span in added}


def test_a_reason_counts_the_other_places_truly():
    pattern = re.compile(r"“(.+)” is tagged (\w+) in (\d+) of (\d+) other")
    reasons = [pattern.match(f.reason) for f in Ranker(scanned()).rank({}, limit=50).findings]
    assert any(reasons)
    for word, label, hits, seen in (match.groups() for match in reasons if match):
        labels = [
            next((span.label for span in u.spans if span.start <= start < span.end), None)
            for u in NOISY
            for start, end in u.bounds()
            if u.text[start:end].lower() == word.lower()
        ]
        assert (labels.count(label), len(labels) - 1) == (int(hits), int(seen))


def test_the_gradient_is_the_transpose_of_the_departure():
    rng = np.random.default_rng(0)
    rows = LearningRows(Scores(scanned()), slice(0, 200))
    membership = rows.membership(rows.groups, rows.groups.max() + 1)
    residuals = rng.normal(size=rows.static.shape)
    gradient = rows.gradient(residuals, membership)
    weights = Weights(*(rng.normal(size=part.shape) for part in gradient))
    assert (rows.departure(weights, membership) * residuals).sum() == pytest.approx(
        sum((weight * part).sum() for weight, part in zip(weights, gradient, strict=True))
    )


def test_ranking_needs_neither_torch_nor_django():
    code = "import sys, mlcore.detect.find; sys.exit(bool({'torch', 'django'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
