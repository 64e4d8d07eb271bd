"""Likely errors as text: a table to read, JSON or CSV."""

import json
from collections.abc import Sequence

from mlcore.corpus.cells import write_rows
from mlcore.corpus.spans import Spans, spans_to_dicts
from mlcore.detect.find import LikelyError
from mlcore.detect.suggestions import overlapping

_COLUMNS = ["line", "chance", "kind", "now", "suggested", "reason"]
_WIDEST_CELL = 44


def as_json(errors: Sequence[LikelyError]) -> str:
    objects = [
        {
            **vars(error),
            "suspect": error.suspect._asdict(),
            "spans": spans_to_dicts(error.spans),
            "suggestion": spans_to_dicts(error.suggestion),
        }
        for error in errors
    ]
    return json.dumps(objects, ensure_ascii=False, indent=2) + "\n"


def as_csv(errors: Sequence[LikelyError]) -> str:
    rows = [[*_cells(error, "{}"), error.text] for error in errors]
    return "".join(write_rows([[*_COLUMNS, "text"], *rows]))


def as_table(errors: Sequence[LikelyError]) -> str:
    rows = [_COLUMNS, *([*map(_printable, _cells(error, "{:.0%}"))] for error in errors)]
    widths = [min(_WIDEST_CELL, max(map(len, column))) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "".join(f"{line}\n" for line in lines)


def _cells(error: LikelyError, chance_format: str) -> list[str]:
    start, end, _ = error.suspect
    touched = overlapping((*error.spans, *error.suggestion), start, end)
    start, end = min(span.start for span in touched), max(span.end for span in touched)
    now, suggested = (_marked(error.text, s, start, end) for s in (error.spans, error.suggestion))
    chance = chance_format.format(error.chance)
    return [str(error.line), chance, error.kind, now, suggested, error.reason]


def _marked(text: str, spans: Spans, start: int, end: int) -> str:
    """That part of the text, with each span written as `[phrase](TYPE)`."""
    marked = ""
    for span in overlapping(spans, start, end):
        marked += f"{text[start : span.start]}[{text[span.start : span.end]}]({span.label})"
        start = span.end
    return marked + text[start:end]


def _printable(cell: str) -> str:
    """A transcript must not break a row, or send commands to the terminal."""
    return "".join(character if character.isprintable() else " " for character in cell)
