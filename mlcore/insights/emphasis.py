"""Which of a call's words the encoder leans on when it reads the call as running text."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from mlcore.insights.encoder import Encoder
from mlcore.insights.transcripts import Transcript
from mlcore.progress import Progress, silent

# Leaving out the other words halves the reading, and the emphasis is much the same.
READ = {"NOUN", "PROPN", "VERB", "ADJ", "ADP", "NUM"}


def find_emphasis(
    transcripts: Sequence[Transcript], encoder: Encoder, progress: Progress = silent
) -> list[dict[str, float]]:
    """For each call, the mean for each lemma. In a short call, counts cannot tell words apart."""
    calls = [[w for s in t.sentences for w in s.words if w.pos in READ] for t in transcripts]
    pulls = iter(encoder.pulls([[word.text for word in call] for call in calls], progress).tolist())
    found = []
    for call in calls:
        uses = defaultdict(list)
        for word in call:
            uses[word.lemma].append(next(pulls))
        found.append({lemma: max(fmean(own), 0) for lemma, own in uses.items()})
    return found
