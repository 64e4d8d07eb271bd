"""A whole split as a few flat arrays, with a row per word."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlcore.corpus.spans import Spans
from mlcore.corpus.tags import spans_to_tags, tag_set
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError
from mlcore.ner.decoding import type_of

Ints = NDArray[np.int32]

NO_ENTITIES = "No utterance has an entity, so there are no labels to learn from."


def ranges(starts: Ints, ends: Ints) -> Ints:
    """The numbers from each start up to its end, one range after the other."""
    lengths = ends - starts
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return np.asarray(shifts + np.arange(len(shifts)), dtype=np.int32)


@dataclass(frozen=True)
class Words:
    types: list[str]
    vocabulary: list[str]
    # Per word: its place in `vocabulary`, and its characters within the utterance.
    form: Ints
    start: Ints
    end: Ints
    # Per word: its tag as the annotator gave it, and after any verdict.
    given: Ints
    current: Ints
    # Per utterance: its first word (with the total at the end), and numbers that are 0 for "none".
    offsets: Ints
    document: Ints
    annotator: Ints

    @cached_property
    def utterance(self) -> Ints:
        return np.repeat(np.arange(len(self.document), dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def lower(self) -> Ints:
        """A number per word, the same for words that differ only in case."""
        numbers: dict[str, int] = {}
        of_form = [numbers.setdefault(form.casefold(), len(numbers)) for form in self.vocabulary]
        return np.array(of_form, dtype=np.int32)[self.form]

    @cached_property
    def type_counts(self) -> Ints:
        """For each number in `lower`, how often that word has each type."""
        counts = np.zeros((self.lower.max() + 1, len(self.types) + 1), dtype=np.int32)
        np.add.at(counts, (self.lower, type_of(self.current)), 1)
        return counts

    def texts(self) -> Iterable[str]:
        for first, end in zip(self.offsets[:-1], self.offsets[1:], strict=True):
            yield " ".join([self.vocabulary[form] for form in self.form[first:end].tolist()])


def read_words(
    utterances: Iterable[Utterance], types: Sequence[str], settled: Mapping[int, Spans]
) -> Words:
    """`settled` holds the labels that reviewed utterances had before their verdicts."""
    tag_ids = {tag: number for number, tag in enumerate(tag_set(types))}
    forms: dict[str, int] = {}
    names = {"": 0}
    form, start, end, given, current, document, annotator = (array("i") for _ in range(7))
    offsets = array("i", [0])
    for index, utterance in enumerate(utterances):
        bounds = utterance.bounds()
        form.extend([forms.setdefault(utterance.text[a:b], len(forms)) for a, b in bounds])
        start.extend([a for a, _ in bounds])
        end.extend([b for _, b in bounds])
        tags = [tag_ids[tag] for tag in spans_to_tags(bounds, utterance.spans or ())]
        current.extend(tags)
        if index in settled:
            tags = [tag_ids.get(tag, 0) for tag in spans_to_tags(bounds, settled[index])]
        given.extend(tags)
        offsets.append(len(form))
        document.append(names.setdefault(utterance.document, len(names)))
        annotator.append(names.setdefault(utterance.annotator, len(names)))
    if not any(current):
        raise InputError(NO_ENTITIES)
    columns = map(np.asarray, (form, start, end, given, current, offsets, document, annotator))
    return Words(sorted(set(types)), list(forms), *columns)
