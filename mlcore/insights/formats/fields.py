"""The names under which JSON keys and CSV columns are recognised."""

from collections.abc import Iterable

from mlcore.corpus.formats.names import match_names

# In order of preference.
_NAMES = {
    "call": "callid conversationid dialogueid dialogid call conversation document file id",
    "turns": "turns utterances messages segments",
    "speaker": "speaker speakername speakerid speakerlabel role participant",
    "text": "text utterance transcript transcription content message sentence",
}


def find_field(meaning: str, names: Iterable[str]) -> str | None:
    return next(iter(match_names(_NAMES[meaning], tuple(names))), None)
