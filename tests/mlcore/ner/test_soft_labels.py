import numpy as np

from mlcore.corpus.utterance import Utterance
from mlcore.ner.examples import Examples
from mlcore.ner.soft_labels import TagChances, soften


def test_a_token_of_several_words_begins_its_span_only_once():
    estimates = [
        (Utterance("good day"), None),
        (Utterance("at AT&T today"), TagChances([(3, 7)], np.array([[0.25, 0.5, 0.25]]))),
    ]
    targets = soften(Examples(None, np.array([0, 1, 0, 0, 0, 0, 1])), estimates, tags=3).targets
    assert targets.tolist() == [
        [1, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
        [0.25, 0.5, 0.25],
        [0.25, 0, 0.75],
        [0.25, 0, 0.75],
        [0, 1, 0],
    ]
