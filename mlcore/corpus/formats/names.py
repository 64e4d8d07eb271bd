"""What columns, keys and comments are called in people's files."""

import re
from collections.abc import Iterable
from functools import lru_cache

# For each meaning, its names from the surest to the least sure, in lower case and letters only.
_NAMES = {
    "text": "text sentence utterance content transcript data",
    "tokens": "tokens words",
    "token": "token word tokens words form wordform tokentext text",
    "tag": "nertag nertags ner netag ne nerlabel nerlabels biotag iobtag bio iob iobtags biotags "
    "entitytag tag tags label labels entity entitytype",
    "grammar": "pos postag postags upos xpos chunk chunktag chunktags lemma",
    "spans": "spans entities ents label labels annotations ner",
    "id": "id utteranceid sentenceid sentid uttid",
    "sentence": "sentenceid sentid utteranceid uttid sentence sentenceno sentencenum "
    "sentencenumber sentenceidx sentenceindex sentidx sentno sentnum sent sid utterance "
    "turnid segmentid",
    "document": "document documentid docid doc newdocid callid call conversationid dialogueid",
    "speaker": "speaker speakerid",
    "annotator": "annotator annotatorid labeller labeler",
    "start": "start startoffset startchar charstart begin startpos",
    "end": "end endoffset endchar charend endpos",
    "label": "label labels type entitytype entitygroup tag entity",
}
# The fields of an utterance that hold a name or a number from its file.
DETAILS = ("id", "document", "speaker", "annotator")
_NUMBERED_DOCUMENT = re.compile(r"doc-\d+")


def find_names(meaning: str, names: Iterable[str]) -> tuple[str, ...]:
    """Those of the names that can have the meaning, the surest first."""
    return match_names(_NAMES[meaning], tuple(names))


@lru_cache(maxsize=1024)
def match_names(usual: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that are one of the `usual` words but for case and punctuation, in their order."""
    plain = [re.sub(r"[\W_]", "", name.casefold()) for name in names]
    pairs = list(zip(plain, names, strict=True))
    return tuple(name for known in usual.split() for key, name in pairs if key == known)


def find_name(meaning: str, names: Iterable[str]) -> str:
    return next(iter(find_names(meaning, names)), "")


def numbered_document(number: int) -> str:
    """The name for a document that its file only marks."""
    return f"doc-{number}"


def is_numbered_document(name: str) -> bool:
    return _NUMBERED_DOCUMENT.fullmatch(name) is not None
