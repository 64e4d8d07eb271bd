"""Cutting turns into sentences, with each word's lemma, part of speech, dependency and entity."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from mlcore.errors import InputError
from mlcore.progress import Progress, silent

SENTENCE_END = re.compile(r"(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\b[A-Za-z]\.)(?<=[.?!…])\s")
# Speech has no full stops, so the parser cuts anything longer than one plausible sentence.
LONGEST_SENTENCE = 30
PARSER_WINDOW = 120
UNBROKEN = re.compile(r"\S{1,200}")
SPOKEN_WORD = re.compile(r"\w+(?:'\w+)?")
# spaCy misses most names in lower case, but people introduce themselves in a few set ways.
OWN_NAME = re.compile(
    r"(?i)(?<=\bmy name is )\w+|(?<=\bmy name's )\w+"
    r"|(?<=\bthis is )\w+(?= (?:speaking|calling|from)\b)"
)


class Word(NamedTuple):
    text: str  # lower case
    lemma: str
    pos: str
    tag: str
    dep: str
    entity: str
    start: int
    end: int


class Sentence(NamedTuple):
    text: str
    spoken: str
    words: tuple[Word, ...]


def spoken(text: str) -> str:
    """The text as a speech recogniser would write it: lower case, no punctuation."""
    return " ".join(SPOKEN_WORD.findall(text.lower().replace("’", "'")))


@cache
def english() -> Any:
    import spacy

    try:
        nlp = spacy.load("en_core_web_sm")
    except OSError as error:
        raise InputError(
            "Call insights need spaCy's English model. "
            "Install it with `python -m spacy download en_core_web_sm`."
        ) from error
    # "e-mail" and "after-sales" are one word each.
    nlp.tokenizer.token_match = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)+$").match
    return nlp


def stop_words() -> set[str]:
    words: set[str] = english().Defaults.stop_words
    return words


def parse(texts: Iterable[str], progress: Progress = silent) -> dict[str, list[Sentence]]:
    """The sentences of each distinct text. What is said many times is parsed once."""
    pieces = {text: list(_pieces(text)) for text in texts}
    distinct = list(dict.fromkeys(piece for own in pieces.values() for piece in own))
    parsed = {piece: list(_sentences(doc)) for piece, doc in _docs(distinct, progress)}
    return {text: [s for piece in own for s in parsed[piece]] for text, own in pieces.items()}


def _pieces(text: str) -> Iterator[str]:
    for piece in SENTENCE_END.split(text):
        words = UNBROKEN.findall(piece)
        for start in range(0, len(words), PARSER_WINDOW):
            yield " ".join(words[start : start + PARSER_WINDOW])


def _docs(pieces: list[str], progress: Progress) -> Iterator[tuple[str, Any]]:
    nlp = english()
    for start in range(0, len(pieces), 256):
        progress(start / len(pieces), "Parsing sentences")
        batch = pieces[start : start + 256]
        docs = list(nlp.pipe(batch, disable=["ner"]))
        # Entities cost as much as all the rest, so they are sought only beside a name or number.
        named = [doc for doc in docs if any(token.pos_ in ("PROPN", "NUM") for token in doc)]
        list(nlp.get_pipe("ner").pipe(named))
        yield from zip(batch, docs, strict=True)


def _sentences(doc: Any) -> Iterator[Sentence]:
    is_long = doc.text.count(" ") >= LONGEST_SENTENCE
    for span in doc.sents if is_long else [doc[:]]:
        offset = span.start_char
        names = {match.start() for match in OWN_NAME.finditer(span.text)}
        words = tuple(_word(token, offset, names) for token in span)
        yield Sentence(span.text, spoken(span.text), words)


def _word(token: Any, offset: int, names: set[int]) -> Word:
    text, lemma = token.lower_.replace("’", "'"), token.lemma_.lower()
    start = token.idx - offset
    entity = "PERSON" if start in names else token.ent_type_
    labels = map(sys.intern, (text, lemma, token.pos_, token.tag_, token.dep_, entity))
    return Word._make((*labels, start, start + len(token)))
