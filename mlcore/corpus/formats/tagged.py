"""Between utterances and tokens with tags, for every format that holds those."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mlcore.corpus.decoding import FileError
from mlcore.corpus.formats.names import find_name
from mlcore.corpus.formats.reading import Layout, Reading, check_length
from mlcore.corpus.schemes import NO_TAG, find_scheme, from_iob2, is_tag, to_iob2
from mlcore.corpus.tags import OUTSIDE, spans_to_tags, tags_to_spans
from mlcore.corpus.tokens import Bounds, find_bounds, locate_words, split_at_spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError


class TagError(InputError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(cause)
        self.index = index


def why_no_tag(tag: str) -> str:
    if tag.lstrip("-").removesuffix(".0").isdecimal():
        return (
            f"the tag {tag[:40]} is a number without a name; list the tags in the order of "
            "their numbers, as in --tag-names O,B-PER,I-PER"
        )
    return f"{tag[:40]!r} is not a tag such as O, B-ORG or I-ORG" if tag else "no tag"


def learn_tags(reading: Reading, sample: Sequence[Sequence[str]]) -> None:
    """Note the scheme of the file from its first sentences."""
    layout = reading.layout
    # The list may be pasted as Python or JSON prints it.
    names = (name.strip(" \n[]'\"") for name in reading.options.tag_names.split(","))
    layout.tag_names = list(filter(None, names))
    layout.scheme = find_scheme([layout.tag_names] if layout.tag_names else sample)
    if layout.scheme in ("IOB1", "IO") and any(name[:2] == "B-" for name in layout.tag_names):
        layout.scheme = "IOB2"
    marks = [set(tags) for tags in sample]
    if not any(OUTSIDE in tags for tags in marks):
        # Some files leave the cell empty, or put a dash or an underscore, outside entities.
        for mark in (NO_TAG, "-", ""):
            if any(mark in tags and len(tags) > 1 for tags in marks):
                layout.outside = mark
        all_entities = layout.scheme == "IO" and layout.outside == OUTSIDE
        vouched_for = reading.options.tag_column or find_name("tag", [layout.tag_column])
        if all_entities and sum(map(len, sample)) >= 10 and not vouched_for:
            cause = "no token has the tag O; if the tags are entity types, give --tag-column"
            raise FileError(reading.name, cause)


def read_tagged(
    reading: Reading,
    words: Sequence[str],
    tags: Sequence[str] | None,
    source: dict[str, Any],
    text: str | None = None,
) -> Utterance:
    """What cannot be worked out again from the utterance is added to `source`."""
    tokens = list(filter(None, map(str.strip, words)))
    if tokens != list(words):
        source["words"] = list(words)
        reading.notes["blank tokens, left out of the text"] += len(words) - len(tokens)
    text = " ".join(tokens) if text is None else text
    check_length(len(text))
    utterance = Utterance(text, None, tokens)
    if tags is None:
        return utterance
    distinct = set(tags)
    if distinct <= {reading.layout.outside}:
        utterance.spans = ()
    elif distinct not in ({NO_TAG}, {""}):
        named = _named(tags, distinct, reading.layout)
        iob2 = to_iob2(named)
        bounds = _word_bounds(text, words)
        spans = tags_to_spans(bounds, iob2)
        for start, end, label in spans:
            if start == end:
                cause = f"the token tagged {label} is blank; has a tool dropped an NA or a null?"
                raise TagError(bounds.index((start, end)), cause)
        utterance.spans = reading.checked(text, spans)
        if _written(iob2, reading.layout) != list(tags) and not reading.layout.tag_names:
            source["tags"] = list(tags)
            reading.notes[f"utterances whose tags are not strict {reading.layout.scheme}"] += 1
    return utterance


def _named(tags: Sequence[str], distinct: set[str], layout: Layout) -> Sequence[str]:
    if layout.tag_names or layout.outside != OUTSIDE:
        names = {str(number): name for number, name in enumerate(layout.tag_names)}
        names[layout.outside] = OUTSIDE
        tags = [names.get(tag.removesuffix(".0"), tag) for tag in tags]
        distinct = set(tags)
    if wrong := {tag for tag in distinct if not is_tag(tag, layout.scheme)}:
        index = next(index for index, tag in enumerate(tags) if tag in wrong)
        raise TagError(index, why_no_tag(tags[index]))
    return tags


def _written(iob2: list[str], layout: Layout) -> list[str]:
    tags = from_iob2(iob2, layout.scheme)
    if layout.tag_names:
        numbers = {name: str(number) for number, name in enumerate(layout.tag_names)}
        return [numbers.get(tag, tag) for tag in tags]
    if layout.outside != OUTSIDE:
        return [layout.outside if tag == OUTSIDE else tag for tag in tags]
    return tags


def _word_bounds(text: str, words: Sequence[str]) -> Bounds:
    """A blank word gets empty bounds, where the word before it ends."""
    return locate_words(text, map(str.strip, words))


class Tagged(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]
    # For each word, the token of the file that it is, or is a part of.
    origins: Sequence[int]
    token_count: int

    def column(self, values: Any) -> list[Any] | None:
        """A value for each word, if there is one for each token of the file."""
        if isinstance(values, list) and len(values) == self.token_count:
            return [values[origin] for origin in self.origins]
        return None


def write_tagged(utterance: Utterance, layout: Layout, source: dict[str, Any]) -> Tagged:
    text, spans = utterance.text, utterance.spans
    given = source.get("words", utterance.tokens)
    if given is not None and not spans:
        tags = [NO_TAG if spans is None else _written([OUTSIDE], layout)[0]] * len(given)
        return Tagged(given, tags, range(len(given)), len(given))
    whole = find_bounds(text) if given is None else _word_bounds(text, given)
    bounds = split_at_spans(whole, spans or ())
    if given is not None and bounds is whole:
        words, origins = given, list(range(len(given)))
    else:
        bounds, origins = _pieces(text, whole, bounds)
        words = [text[start:end].strip() for start, end in bounds]
    iob2 = spans_to_tags(bounds, spans or ())
    if spans is None:
        tags = [NO_TAG] * len(words)
    elif "tags" in source and to_iob2(source["tags"]) == iob2:
        tags = source["tags"]
    else:
        tags = _written(iob2, layout)
    return Tagged(words, tags, origins, len(whole))


def _pieces(text: str, whole: Bounds, cut: Bounds) -> tuple[Bounds, list[int]]:
    """The pieces that are not blank, and the index of the token that each lies in."""
    bounds, origins, origin = [], [], 0
    for start, end in cut:
        if text[start:end].strip():
            while whole[origin][1] < end:
                origin += 1
            bounds.append((start, end))
            origins.append(origin)
    return bounds, origins
