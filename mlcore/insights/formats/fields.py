"""The names under which JSON keys and CSV columns are recognised."""

import re
from collections.abc import Iterable

# In order of preference.
_NAMES = {
    "call": "callid conversationid dialogueid dialogid call conversation document file id",
    "turns": "turns utterances messages segments",
    "speaker": "speaker speakername speakerid speakerlabel role participant",
    "text": "text utterance transcript transcription content message sentence",
}


def find_field(meaning: str, names: Iterable[str]) -> str | None:
    plain = {re.sub(r"[\W_]", "", name.casefold()): name for name in names}
    return next((plain[name] for name in _NAMES[meaning].split() if name in plain), None)
