"""Plain text: an utterance per line, not labelled yet."""

from collections.abc import Iterable, Iterator

from mlcore.corpus.formats.reading import Layout, Reading, check_length
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError


def read(reading: Reading) -> Iterator[Utterance]:
    for number, line in enumerate(reading.lines(), 1):
        try:
            check_length(len(line))
        except InputError as error:
            reading.problem(number, error)
        if text := line.strip():
            yield Utterance(text, line=number)


def write(utterances: Iterable[Utterance], layout: Layout) -> Iterator[str]:
    for utterance in utterances:
        yield utterance.text.replace("\r\n", " ").replace("\r", " ").replace("\n", " ") + "\n"
