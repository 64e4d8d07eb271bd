"""A typed transcript: one call, with `Speaker: text` on each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from mlcore.corpus.decoding import read_lines
from mlcore.insights.calls import Call, Turn

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?[\])]?"
_LEADING_TIME = re.compile(rf"^(?:[\[(]|(?=\S+ [^:]{{1,40}}:\s)){_TIME}(?:\s+-)?\s*")
# Up to three words, so that "the problem is this: ..." stays speech.
_NAME = r"[^\W\d_][\w.'’#-]{0,30}(?:\s[\w.'’#()-]{1,30}){0,2}?"
_SPEAKER = re.compile(rf"[*\[#]*({_NAME})[*\]]*\s*(?:{_TIME})?\s*[:：](?!//|\d\d)\**\s*(.*)", re.S)


def read(path: Path, name: str, encoding: str) -> Iterator[Call]:
    if turns := lines_to_turns(read_lines(path, encoding)):
        yield Call(name, turns)


def split_speaker(line: str) -> Turn:
    line = _LEADING_TIME.sub("", line.strip())
    match = _SPEAKER.fullmatch(line)
    return Turn(match[2], match[1]) if match else Turn(line)


def lines_to_turns(lines: Iterable[str]) -> list[Turn]:
    """A line with no speaker carries on the turn above. Without speakers, each line is a turn."""
    filled = [line.strip() for line in lines if line.strip() and not line.startswith("```")]
    parsed = list(map(split_speaker, filled))
    if len({turn.speaker for turn in parsed} - {""}) < 2 and not (parsed and parsed[0].speaker):
        return [Turn(_LEADING_TIME.sub("", line)) for line in filled]
    turns: list[list[Turn]] = []
    for turn in parsed:
        if turn.speaker or not turns:
            turns.append([])
        turns[-1].append(turn)
    return list(map(_joined, turns))


def rejoin(fragments: list[Turn]) -> list[Turn]:
    """Captions and recognisers cut by the clock. In punctuated text, mend the cut sentences."""
    ends = [fragment.text.endswith((".", "?", "!", "…")) for fragment in fragments]
    if sum(ends) < len(ends) / 10:
        return fragments
    sentences: list[list[Turn]] = []
    for _, own in groupby(zip(fragments, ends, strict=True), key=lambda pair: pair[0].speaker):
        is_open = False
        for fragment, is_end in own:
            if not is_open:
                sentences.append([])
            sentences[-1].append(fragment)
            is_open = not is_end
    return list(map(_joined, sentences))


def _joined(parts: list[Turn]) -> Turn:
    return Turn(" ".join(part.text for part in parts if part.text), parts[0].speaker)
