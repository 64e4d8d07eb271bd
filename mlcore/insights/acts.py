"""What each sentence does in the call (greets, asks for something, ...), learned from examples."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from mlcore.insights.encoder import Encoder
from mlcore.insights.transcripts import Scores, Transcript

# For each act, every sentence's chance of being that act.
Acts = dict[str, Scores]


def examples() -> list[tuple[str, str]]:
    """Pairs of sentence and act."""
    table = tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
    return [(t, act) for act, own in table.items() for t in re.split(r" \| |\n", own.strip())]


def find_acts(transcripts: Sequence[Transcript], encoder: Encoder) -> list[Acts]:
    texts, acts = zip(*examples(), strict=True)
    # Runs of letters catch the misspellings that the encoder takes for names.
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
    features = sparse.hstack([encoder.encode(texts), letters.fit_transform(texts)], "csr")
    model = LogisticRegression(C=30, max_iter=300).fit(features, acts)
    by_meaning, by_letters = np.split(model.coef_.T, [encoder.width])

    found = []
    for transcript in transcripts:
        logits = transcript.vectors @ by_meaning + model.intercept_
        logits += letters.transform([s.spoken for s in transcript.sentences]) @ by_letters
        found.append(dict(zip(model.classes_, softmax(logits, axis=1).T, strict=True)))
    return found
