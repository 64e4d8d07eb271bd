"""The tag schemes that files use, to and from IOB2."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mlcore.corpus.tags import OUTSIDE

# The prefixes of an entity's first, inner, last and only token. In IOB1 and IO, an entity that
# directly follows one of its type starts with `B-`; otherwise the two would merge.
SCHEMES = {
    "IOB2": ("B-", "I-", "I-", "B-"),
    "IOB1": ("I-", "I-", "I-", "I-"),
    "IO": ("", "", "", ""),
    "BIOES": ("B-", "I-", "E-", "S-"),
    "BMES": ("B-", "M-", "E-", "S-"),
    "BILOU": ("B-", "I-", "L-", "U-"),
}
# Stands for a tag where an utterance is not labelled yet.
NO_TAG = "_"

_PREFIXED = re.compile(r"([BIMELSU])[-_] ?(\S.*)", re.IGNORECASE)
# A type on its own, unless it looks like a tag gone wrong: `B`, `X-PER`, `B PER`, `PER-B`.
_BARE = re.compile(r"(?!.[-_. :]|.*[-_][BIES]\Z)[^\W\d_][\w./:&$-]+")


@lru_cache(maxsize=8192)
def parse_tag(tag: str) -> tuple[str, str] | None:
    """The prefix letter and the type. The letter is empty for a bare type; None is no tag."""
    if tag in (OUTSIDE, "o", "0", NO_TAG):
        return OUTSIDE, ""
    if prefixed := _PREFIXED.fullmatch(tag):
        return prefixed[1].upper(), prefixed[2]
    return ("", tag) if _BARE.fullmatch(tag) else None


def is_plain_tag(tag: str) -> bool:
    """Whether this is a tag beyond doubt, which a bare type or a stand-in for `O` is not."""
    return tag == OUTSIDE or (tag[1:2] == "-" and bool(_PREFIXED.fullmatch(tag)))


def find_scheme(sentences: Iterable[Sequence[str]]) -> str:
    letters: Counter[str] = Counter()
    starts: Counter[str] = Counter()
    for tags in sentences:
        previous = ""
        for letter, name in filter(None, map(parse_tag, tags)):
            letters[letter] += 1
            starts[letter] += bool(name) and name != previous
            previous = name
    if starts[""] > starts.total() / 2:
        return "IO"
    if letters["U"] + letters["L"] > letters["S"] + letters["E"]:
        return "BILOU"
    if letters["S"] + letters["E"]:
        return "BMES" if letters["M"] else "BIOES"
    return "IOB1" if starts["I"] > starts["B"] else "IOB2"


def is_tag(tag: str, scheme: str) -> bool:
    parsed = parse_tag(tag)
    return parsed is not None and (parsed[0] != "" or scheme == "IO")


def to_iob2(tags: Sequence[str]) -> list[str]:
    """Reads any scheme, and a mix of them."""
    converted, open_name = [], ""
    for tag in tags:
        letter, name = parse_tag(tag) or (OUTSIDE, "")
        if not name:
            converted.append(OUTSIDE)
        elif name == open_name and letter not in ("B", "S", "U"):
            converted.append(f"I-{name}")
        else:
            converted.append(f"B-{name}")
        open_name = "" if letter in ("E", "L", "S", "U") else name
    return converted


def from_iob2(tags: list[str], scheme: str) -> list[str]:
    if scheme == "IOB2":
        return tags
    converted = tags.copy()
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        name = tag[2:]
        needs_prefix = scheme == "IO" and parse_tag(name) != ("", name)
        first, inner, last, only = SCHEMES["IOB1" if needs_prefix else scheme]
        goes_on = index + 1 < len(tags) and tags[index + 1] == f"I-{name}"
        if tag[0] == "I":
            converted[index] = (inner if goes_on else last) + name
        elif not (first == inner and index and tags[index - 1][2:] == name):
            converted[index] = (first if goes_on else only) + name
    return converted
