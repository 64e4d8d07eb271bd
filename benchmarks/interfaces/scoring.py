"""Generated scores for a scan and for models, in the files and at the size of real ones."""

import numpy as np

from mlcore.corpus.tags import tag_set
from mlcore.detect.groups import group_numbers
from mlcore.detect.scores import ScoreWriter
from mlcore.detect.words import read_words
from mlcore.ner.outcomes import Outcomes

_EMBEDDING_SIZE = 128
_UTTERANCES_AT_ONCE = 10_000
# Only shown, so they need not cover the whole split.
_SCORED_UTTERANCES = 2000


def scan(utterances, types, folder, *_):
    """Stands in for the fast scan. A word's given tag is nearly always the likeliest by far."""
    rng, words = np.random.default_rng(0), read_words(utterances, types, {})
    points = rng.normal(size=(len(words.vocabulary), _EMBEDDING_SIZE))
    points = (127 * points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.int8)
    writer, kept = ScoreWriter(folder, "fast", words), []
    cuts = words.offsets[_UTTERANCES_AT_ONCE:-1:_UTTERANCES_AT_ONCE]
    for rows in np.split(np.arange(len(words.form), dtype=np.int32), cuts):
        logits = rng.standard_normal((len(rows), len(tag_set(types))), dtype=np.float32)
        logits[np.arange(len(rows)), words.given[rows]] += rng.normal(11, 3, len(rows))
        log_probs = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        kept.append(rows[writer.add_words(rows, log_probs)])
        writer.add(embedding=points[words.form[kept[-1]]])
    writer.add(groups=group_numbers(words, np.concatenate(kept)))
    writer.finish()


def evaluate(ids, gold, recall, rng):
    """The scores and outcomes of a model that finds this share of the spans, and no others."""
    from mlcore.ner.metrics import score

    answers = [tuple(span for span in u.spans if rng.random() < recall) for u in gold]
    scores = score(gold[:_SCORED_UTTERANCES], answers[:_SCORED_UTTERANCES])
    return scores, Outcomes.of(ids, gold, answers)
