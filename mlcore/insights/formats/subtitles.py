"""WebVTT and SRT: one call, cut into timed cues."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from mlcore.corpus.decoding import FileError, read_lines
from mlcore.insights.calls import Call, Turn
from mlcore.insights.formats.transcript import rejoin, split_speaker

TIMING = re.compile(r"[\d:.,]{4,16}\s*-->\s*[\d:.,]{4,16}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(r"</?[\w:.][^<>]*>|\{\\[^{}]*\}|^(?:-|>>)\s")


def read(path: Path, name: str, encoding: str) -> Iterator[Call]:
    fragments, speaker = [], ""
    for cue in _cues([line.strip() for line in read_lines(path, encoding)]):
        for line in cue:
            text = html.unescape(_MARKUP.sub("", line)).strip()
            voice = _VOICE.search(line)
            turn = Turn(text, html.unescape(voice[1]).strip()) if voice else split_speaker(text)
            # Captions name a speaker only when the speaker changes.
            if turn.speaker or line is cue[0]:
                speaker = turn.speaker or speaker
                fragments.append(Turn(turn.text, speaker))
            else:
                fragments[-1] = Turn(f"{fragments[-1].text} {turn.text}".strip(), speaker)
    if not fragments:
        raise FileError(path, "has no cues, which start like 00:00:01.000 --> 00:00:04.000")
    yield Call(name, rejoin(fragments))


def _cues(lines: list[str]) -> Iterator[list[str]]:
    """The lines of text under each timing. Headers, notes and cue numbers are left out."""
    starts = [n for n, line in enumerate(lines) if TIMING.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        cue = "\n".join(lines[start + 1 : end]).lstrip("\n").split("\n\n")[0].splitlines()
        has_next_number = end < len(lines) and lines[end - 1].isdecimal()
        yield cue[:-1] if has_next_number and cue[-1:] == [lines[end - 1]] else cue
