"""A delivery waits in a temporary file, so that memory stays flat and the store sees no bad one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import orjson
from django.conf import settings

from mlcore.corpus.deliveries import Fingerprints
from mlcore.corpus.utterance import Utterance


class Spool:
    """Rows of JSON values, written once and then read as often as needed."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    @classmethod
    @contextmanager
    def opened(cls) -> Iterator["Spool"]:
        with TemporaryFile(dir=settings.HOME) as file:
            yield cls(file)

    def add(self, row: Any) -> None:
        self._file.write(orjson.dumps(row, default=list, option=orjson.OPT_APPEND_NEWLINE))

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(orjson.loads, self._file)


class Row(NamedTuple):
    text: str
    spans: list[list[Any]] | None
    tokens: list[str] | None
    id: str
    document: str
    speaker: str
    annotator: str
    extra: dict[str, Any]
    line: int


class Delivery:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self.fingerprints = Fingerprints()
        self.types: Counter[str] = Counter()
        self.unlabelled = 0
        self.layout: dict[str, Any] = {}
        # Types that are stored under another spelling.
        self.respellings: dict[str, str] = {}

    def add(self, u: Utterance) -> None:
        self._spool.add(
            (u.text, u.spans, u.tokens, u.id, u.document, u.speaker, u.annotator, u.extra, u.line)
        )
        self.fingerprints.add(u.text, u.id, u.document)
        self.unlabelled += u.spans is None
        for span in u.spans or ():
            self.types[span.label] += 1

    def __iter__(self) -> Iterator[Row]:
        for row in map(Row._make, self._spool):
            if self.respellings:
                for span in row.spans or ():
                    span[2] = self.respellings.get(span[2], span[2])
            yield row


@contextmanager
def spooled(utterances: Iterable[Utterance]) -> Iterator[Delivery]:
    with Spool.opened() as spool:
        delivery = Delivery(spool)
        for utterance in utterances:
            delivery.add(utterance)
        yield delivery
