"""Where a phrase that is labelled in some places stands without a label."""

from collections import Counter
from collections.abc import Iterable

from mlcore.corpus.utterance import Utterance

# A longer span is no name that recurs, and the memory for its beginnings grows with the square.
_MAX_CHARACTERS = 80


def count_labelled(utterances: Iterable[Utterance]) -> Counter[str]:
    return Counter(u.text[start:end] for u in utterances for start, end, _ in u.spans or ())


def count_unlabelled(utterances: Iterable[Utterance], spellings: Iterable[str]) -> Counter[str]:
    """How often each spelling stands as whole tokens outside every span.

    Case counts, since it is all that tells "Will" from "will".
    """
    wanted = {spelling for spelling in spellings if len(spelling) <= _MAX_CHARACTERS}
    beginnings = {spelling[:end] for spelling in wanted for end in range(len(spelling) + 1)}
    counts: Counter[str] = Counter()
    for utterance in utterances:
        text, bounds, spans = utterance.text, utterance.bounds(), utterance.spans or ()
        for first, (start, _) in enumerate(bounds):
            for last in range(first, len(bounds)):
                end = bounds[last][1]
                phrase = text[start:end]
                if phrase not in beginnings:
                    break
                if phrase in wanted and not any(s.start < end and start < s.end for s in spans):
                    counts[phrase] += 1
    return counts
