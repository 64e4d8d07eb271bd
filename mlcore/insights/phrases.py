"""The top of the concept funnel: every 1- to 5-gram, less the noise, merged by lemma."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlcore.insights.parsing import Sentence, Word, stop_words
from mlcore.insights.transcripts import Flags, Transcript

LONGEST_PHRASE = 5
NOISE_ENTITIES = {"PERSON", "GPE", "LOC", "QUANTITY", "CARDINAL", "MONEY", "DATE", "TIME"}
REAL_WORD = re.compile(r"(?=.*[aeiouy])(?:[^\W\d_]|(?<=\w)-(?=\w)){2,24}|[a-z]{2,4}")
# Words of talk and time that name no subject in any corpus. Each corpus adds its own.
TALK = """
uh um erm huh uh-huh um-hum mm-hmm hmm mm mmm oh ohh ah aye alright ok okay yeah yep yes hi hello
hey bye thank thanks sorry sir madam ve ll don gon na wan ta mention kinda thing stuff lot bit
kind sort way guy sure fine good great nice right little know think mean guess like want need let
come tell look sound try feel talk ask happen able time day week month year hour minute moment
today tomorrow yesterday tonight morning afternoon evening couple
"""
SHAPES = {"NOUN": "N", "PROPN": "N", "ADJ": "A", "VERB": "V", "DET": "d", "ADP": "p", "PRON": "d"}
# Too common to be concepts, yet they make one with a noun: "give notice".
LIGHT_VERBS = {"go", "see", "keep", "make", "take", "give", "get", "call", "show", "move", "put"}
# What a person would write down: "late fee", "proof of address", "renew my permit", "itchy".
WELL_FORMED = re.compile(r"[AN]*N(?:pd?A?N+)?|[Vv]p?d?[AN]*N|[AV]")
FEWEST_CALLS_FOR_STOP_WORDS = 30


@dataclass(slots=True)
class Phrase:
    key: str  # the same for every wording
    lemmas: tuple[str, ...]  # of its content words
    shape: str
    wordings: Counter[str] = field(default_factory=Counter)
    mentions: list[tuple[int, int, int]] = field(default_factory=list)  # sentence, start, end

    @property
    def text(self) -> str:
        return self.wordings.most_common(1)[0][0]


class Vocabulary:
    """How the corpus uses each lemma."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self.size = len(transcripts)
        self.calls: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        nouns: Counter[str] = Counter()
        for transcript in transcripts:
            words = [word for sentence in transcript.sentences for word in sentence.words]
            self.calls.update({word.lemma for word in words})
            uses.update(word.lemma for word in words)
            nouns.update(word.lemma for word in words if SHAPES.get(word.pos) == "N")
        # Said in most calls and seldom as a noun: a habit of speech, however the tagger sees it.
        common = max(FEWEST_CALLS_FOR_STOP_WORDS, 0.6 * self.size)
        learned = {w for w, n in self.calls.items() if n >= common and nouns[w] < uses[w] / 2}
        self.stop_words = learned.union(TALK.split(), stop_words())

    def idf(self, lemma: str) -> float:
        """From near 0 for a word of every call, to 1 for a word of one call or none."""
        return math.log((self.size + 2) / max(self.calls[lemma], 1)) / math.log(self.size + 2)

    def is_content(self, word: Word) -> bool:
        return (
            SHAPES.get(word.pos, "").isupper()
            and word.text not in self.stop_words
            and word.lemma not in self.stop_words
            and REAL_WORD.fullmatch(word.text) is not None
        )

    def content(self, sentence: Sentence) -> list[str]:
        return [word.lemma for word in sentence.words if self.is_content(word)]


def find_phrases(transcript: Transcript, casual: Flags, vocabulary: Vocabulary) -> list[Phrase]:
    phrases: dict[str, Phrase] = {}
    for index, sentence in enumerate(transcript.sentences):
        if casual[index]:
            continue
        for words, shape in _grams(sentence.words, vocabulary):
            lemmas = tuple(w.lemma for w, part in zip(words, shape, strict=True) if part.isupper())
            if len(set(lemmas)) == len(lemmas):
                key = " ".join(w.lemma for w, p in zip(words, shape, strict=True) if p not in "dp")
                phrase = phrases.setdefault(key, Phrase(key, lemmas, shape))
                phrase.wordings[" ".join(word.text for word in words)] += 1
                phrase.mentions.append((index, words[0].start, words[-1].end))
    return list(phrases.values())


def _grams(words: Sequence[Word], vocabulary: Vocabulary) -> Iterator[tuple[Sequence[Word], str]]:
    shapes = "".join(_shape(word, vocabulary) for word in words)
    for start, first in enumerate(shapes):
        if first in "ANVv":
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
                # A phrase may not stop inside a compound: "credit" is no part of "credit note".
                if WELL_FORMED.fullmatch(shapes, start, end) and shapes[end - 1 : end + 1] != "NN":
                    yield words[start:end], shapes[start:end]


def _shape(word: Word, vocabulary: Vocabulary) -> str:
    """Capitals for content words, small letters for those that may join them, a dash for noise."""
    if word.pos in ("DET", "ADP") or word.tag == "PRP$":
        return SHAPES[word.pos]
    if word.pos == "VERB" and word.lemma in LIGHT_VERBS:
        return "v"
    if vocabulary.is_content(word) and word.entity not in NOISE_ENTITIES:
        return SHAPES[word.pos]
    return "-"
