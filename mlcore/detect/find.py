"""The likeliest label errors of a file, in one call and with no project."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcore.corpus.formats import Options, read_utterances
from mlcore.corpus.spans import Span, Spans
from mlcore.corpus.utterance import Utterance
from mlcore.detect.ranker import Finding, Ranker
from mlcore.detect.scores import type_numbers
from mlcore.detect.settings import FastSettings
from mlcore.detect.suggestions import Kind
from mlcore.detect.words import NO_ENTITIES
from mlcore.errors import InputError
from mlcore.progress import Progress, silent


@dataclass(frozen=True)
class LikelyError:
    # The line on which the utterance starts, counted from 1, and its place, counted from 0.
    line: int
    position: int
    chance: float
    kind: Kind
    phrase: str
    reason: str
    text: str
    suspect: Span
    # The whole utterance's labels, as they are and as they might be.
    spans: Spans
    suggestion: Spans


def find_errors(
    source: str | Path | Iterable[Utterance],
    *,
    limit: int = 50,
    types: Sequence[str] = (),
    threshold: float | None = None,
    settings: FastSettings | None = None,
    file_options: Options | None = None,
    progress: Progress = silent,
) -> list[LikelyError]:
    """Run a fast scan on a file or on utterances, and return the top of its ranking."""
    if limit < 1:
        raise InputError("The limit must be at least 1.")
    read: Callable[[], Iterable[Utterance]]
    if isinstance(source, str | Path):
        read = partial(read_utterances, Path(source), file_options)
    else:
        read = partial(iter, list(source))

    def labelled() -> Iterator[tuple[int, Utterance]]:
        return ((position, u) for position, u in enumerate(read()) if u.spans is not None)

    known = sorted({span.label for _, u in labelled() for span in u.spans or ()})
    if not known:
        raise InputError(NO_ENTITIES)
    type_numbers(known, types)

    from mlcore.detect.fast import scan_fast  # Late, so that bad input is refused without torch.

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        utterances = (u for _, u in labelled())
        scan_fast(utterances, known, Path(folder), settings or FastSettings(), progress)
        findings = Ranker(Path(folder), types, threshold).rank({}, limit=limit).findings
    wanted = {finding.index for finding in findings}
    found = {index: placed for index, placed in enumerate(labelled()) if index in wanted}
    return [_describe(finding, *found[finding.index]) for finding in findings]


def _describe(finding: Finding, position: int, utterance: Utterance) -> LikelyError:
    return LikelyError(
        line=utterance.line,
        position=position,
        chance=round(finding.chance, 4),
        kind=finding.kind,
        phrase=utterance.text[finding.suspect.start : finding.suspect.end],
        reason=finding.reason,
        text=utterance.text,
        suspect=finding.suspect,
        spans=utterance.spans or (),
        suggestion=finding.suggestion,
    )
