"""The central form that every file format is read into and written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.corpus.spans import Spans
from mlcore.corpus.tokens import Bounds, find_bounds, locate_words, split_at_spans


@dataclass(slots=True)
class Utterance:
    text: str
    # None means not labelled yet, which differs from having no entities.
    spans: Spans | None = None
    # The tokens as the file gave them: parts of the text, in order. None for running text.
    tokens: Sequence[str] | None = None
    id: str = ""
    # Utterances of one call share this name. Empty when the file has no documents.
    document: str = ""
    speaker: str = ""
    annotator: str = ""
    # Whatever else the file held, kept so that it can be written again.
    extra: dict[str, Any] = field(default_factory=dict)
    # Where the utterance starts in its file, counted from 1.
    line: int = 0

    def bounds(self) -> Bounds:
        """Token boundaries that every span of this utterance lines up with."""
        given = self.tokens
        bounds = find_bounds(self.text) if given is None else locate_words(self.text, given)
        return split_at_spans(bounds, self.spans or ())

    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.bounds()]
