"""Questions, found by rules on word order and by a classifier that learns from those rules."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.insights.learning import learn
from mlcore.insights.transcripts import Flags, Transcript

FILLER = re.compile(r"\b(?:uh huh|u[hm]+|erm?|wha?|(?<!do )(?<!did )(?<!don't )you know|i mean) ")
STUTTER = re.compile(r"\b((?:[\w']+ ){1,2})\1+")
LEAD_IN = re.compile(
    r"^(?:(?:and|but|so|or|well|oh|ok|okay|now|then|yeah|yes|no|like|anyway|right|also|just"
    r"|hi|hello|hey|sorry|please|actually|because) )*"
)
WH = r"(?:what|who|whom|whose|which|when|where|why|how|whereabouts)"
BE = r"(?:is|are|was|were)(?:n't)?"
MODAL = r"(?:(?:does|did|has|could|would|should)(?:n't)?|can|can't|will|won't|shall|may|am)"
DO = r"(?:do|have|had)(?:n't)?"
AUX = f"(?:{BE}|{MODAL}|{DO})"
PERSON = r"(?:i|you|we|they|he|she|y'all)"
SUBJECT = rf"(?:{PERSON}|it|that|there|this|these|those|your|any\w*)"
PREPOSITION = r"(?:(?:in|at|for|to|about) )?"
# "which is good" and "what matters is" begin statements.
NO_CLAUSE = r"(?!which (?:is|was)\b|what \w+(?:s|ed) (?:me )?(?:is|was) (?!(?:it|that|this)$))"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


ASKS = _any_of(
    rf"^(?:(?:{BE}|{MODAL}) {SUBJECT}|{DO} (?:{PERSON}|your))\b(?!')",
    rf"^(?:{BE}|does|did) (?:the|a|my|his|her|their)\b",
    rf"^{NO_CLAUSE}{PREPOSITION}{WH}(?:'s|'d|'re| {AUX}| about| else| come)\b",
    rf"^{PREPOSITION}(?:(?:what|which) (?:kind|sort|type|part)s?|how (?:many|much|long|old|far))\b",
    rf"^{NO_CLAUSE}{PREPOSITION}(?:what|which|how|whose) (?:(?!{SUBJECT}\b)\w+ ){{1,3}}{AUX}\b",
    r"(?<!\bto )(?<!\bi )(?<!\bwe )(?<!\bthey )(?<!\byou )"
    r"\b(?:do|did|have|are|were|would|could|can|don't|didn't) you\b(?!')",
    r"\b(?:know|wonder|wondering) (?:if|whether) you",
    r"^(?:why not|whose|anything else$|(?:i |i was |i'm )?wonder(?:ing)? (?:how|what|where|why))",
    rf"\w (?:\w+n't (?:{PERSON}|it|there)|(?:is|was) it|is that (?:right|correct|okay)|or what)$",
)
# These ask about half the time, so the classifier decides.
MAY_ASK = _any_of(
    r"\b(?:does (?:it|that|he|she)|(?:do|did) they|or (?:is|was) (?:it|that))\b(?!')",
    r"(?:\w+ ){3}(?:huh|(?<!all )(?<!'s )(?<!'re )(?<!is )(?<!the )right)$",
    r"^you (?:don't )?(?:mean|said|ever|think|like)\b",
    r"^(?:who |why |what (?:\w+s|\w+ed|if)\b)",
    rf"^(?:{BE}|did|does|has) \w+ \w",
    rf"^{WH}(?: not)?$",
)
# "Oh, do you" shows interest and expects no answer.
ECHO = re.compile(rf"^(?:{AUX} {SUBJECT}(?: really| though| not)?|is that right)$")
# "She said how much is it" only reports a question.
REPORTS = re.compile(r"\b(?:said|says?|saying|ask(?:s|ed)|thought|(?:it's|was|i'm) like)\b")
# Whoever wants an answer stops talking within about this many words.
PATIENCE = 20
ANSWER = re.compile(r"^(?:(?:uh|um|well|oh) )*(?:yes|no|nope|yep|huh uh)\b")
HESITATION = re.compile(r"^(?:uh|um|well)\b(?! huh)")
YOU = re.compile(r"\byour?\b")
ME = re.compile(r"\b(?:i|we|my)\b")


def find_questions(transcripts: Sequence[Transcript]) -> list[Flags]:
    rules = [by_rules(transcript) for transcript in transcripts]
    model = learn(
        (_features(transcript), sure, ~sure & ~unsure)
        for transcript, (sure, unsure) in zip(transcripts, rules, strict=True)
    )
    if not model:
        return [sure for sure, _ in rules]
    return [
        sure | (unsure & (model.predict_proba(_features(transcript))[:, 1] > 0.5))
        for transcript, (sure, unsure) in zip(transcripts, rules, strict=True)
    ]


def by_rules(transcript: Transcript) -> tuple[Flags, Flags]:
    """The sentences that surely ask, and those that may."""
    fluent = [_fluent(sentence.spoken) for sentence in transcript.sentences]
    asks, may_ask, echoes = (
        np.array([bool(rule(text)) for text in fluent])
        for rule in (_asks, MAY_ASK.search, ECHO.search)
    )
    marked = np.array(["?" in sentence.text[-3:] for sentence in transcript.sentences])
    answered = _reply(transcript, ANSWER)
    addressed = transcript.matching(YOU)
    muses = ~addressed & ~np.roll(asks, -1) & (_words_until_reply(transcript) >= PATIENCE)
    sure = marked | (asks & ~muses & (answered | ~echoes))
    unsure = (may_ask & _hands_over(transcript)) | (addressed & answered)
    # Whoever wrote question marks elsewhere in the call would have put one here.
    return sure, unsure & ~marked.any()


def _fluent(spoken: str) -> str:
    return LEAD_IN.sub("", STUTTER.sub(r"\1", FILLER.sub("", spoken + " "))).strip()


def _asks(fluent: str) -> bool:
    match = ASKS.search(fluent)
    return match is not None and not REPORTS.search(fluent, 0, match.start())


def _words_until_reply(transcript: Transcript) -> NDArray[np.int64]:
    """How much more the speaker says before someone else does. 0 if nobody else ever does."""
    words = np.cumsum([len(sentence.spoken.split()) for sentence in transcript.sentences])
    ends = np.append(np.where(_hands_over(transcript), words, np.inf), np.inf)
    left = np.minimum.accumulate(ends[::-1])[:0:-1] - words
    return np.asarray(np.nan_to_num(left, posinf=0), dtype=np.int64)


def _hands_over(transcript: Transcript) -> Flags:
    """Whether someone else speaks next. Without names, each turn is taken for a new speaker."""
    voices = np.array(transcript.speakers if any(transcript.speakers) else transcript.turns)
    return np.append(voices[1:] != voices[:-1], False)


def _reply(transcript: Transcript, pattern: re.Pattern[str]) -> Flags:
    return np.roll(transcript.matching(pattern), -1) & _hands_over(transcript)


def _features(transcript: Transcript) -> NDArray[np.float64]:
    replies = [_reply(transcript, pattern) for pattern in (ANSWER, HESITATION)]
    persons = [transcript.matching(pattern) for pattern in (YOU, ME)]
    context = np.column_stack([_hands_over(transcript), *replies, *persons])
    return np.hstack([0.3 * context, transcript.vectors])
