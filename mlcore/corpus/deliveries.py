"""Which utterances of a later delivery are known already. docs/formats.md gives the rules."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from mlcore.corpus.formats.names import is_numbered_document

NEW = -1


class Fingerprints:
    """Just enough of each utterance to recognise it again, in a few dozen bytes."""

    def __init__(self) -> None:
        self.texts, self.ids, self.lengths = array("q"), array("q"), array("i")
        self.documents: dict[str, array[int]] = defaultdict(lambda: array("i"))

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, text: str, id: str, document: str) -> None:
        self.documents[document].append(len(self.texts))
        self.texts.append(text_fingerprint(text))
        self.lengths.append(len(text) + 1)
        # Ids may start anew in each call.
        scope = "" if id and is_numbered_document(document) else document
        # A spreadsheet may have turned 7 into 7.0.
        self.ids.append(hash((scope, id.removesuffix(".0"))) if id else 0)


def text_fingerprint(text: str) -> int:
    """The same for a text however it was cut into tokens. Valid within one process only."""
    return hash("".join(text.split()))


class _Pool:
    """Indexes by key. Each is handed out once, in order."""

    def __init__(self, indexes: Sequence[int], keys: Iterable[Hashable]) -> None:
        self.indexes, self.first = indexes, dict[Hashable, int]()
        self.next, last = array("i", [NEW]) * len(indexes), array("i", range(len(indexes)))
        for place, key in enumerate(keys):
            first = self.first.setdefault(key, place)
            if first != place:
                self.next[last[first]], last[first] = place, place

    def take(self, key: Hashable) -> int:
        place = self.first.get(key, NEW)
        if place == NEW:
            return NEW
        self.first[key] = self.next[place]
        return self.indexes[place]


class Matching:
    def __init__(self, known: Fingerprints, delivered: Fingerprints, use_ids: bool = True) -> None:
        self._known, self._delivered, self._use_ids = known, delivered, use_ids
        self._taken = bytearray(len(known))
        # For each delivered utterance, the index of the known one, or NEW.
        self.matches = array("i", [NEW]) * len(delivered)
        # The delivered utterances whose id is known, but with another text.
        self.clashes: list[int] = []
        if len(known):
            if use_ids:
                self._match_ids()
            for known_indexes, delivered_indexes in self._same_documents():
                self._match_texts(known_indexes, delivered_indexes)

    def _pair(self, index: int, match: int) -> None:
        self.matches[index], self._taken[match] = match, True

    def _match_ids(self) -> None:
        known, delivered = self._known, self._delivered
        if not any(known.ids):
            return
        pool = _Pool(range(len(known)), map(hash, zip(known.ids, known.texts, strict=True)))
        ids = set(known.ids)
        for index, pair in enumerate(zip(delivered.ids, delivered.texts, strict=True)):
            if pair[0] and pair[0] in ids:
                if (match := pool.take(hash(pair))) != NEW:
                    self._pair(index, match)
                elif hash(pair) not in pool.first:
                    self.clashes.append(index)

    def _same_documents(self) -> Iterator[tuple[Iterable[int], Iterable[int]]]:
        """Groups of known and of delivered utterances that may be the same."""
        known, delivered = self._known, self._delivered
        names = [name for name in known.documents if name]
        calls: list[Sequence[int]] = [known.documents[name] for name in names]
        if any(map(is_numbered_document, delivered.documents)):
            # A call whose utterances are scattered goes out through CoNLL as one call per run.
            calls += [run for call in calls for run in _runs(call) if len(run) < len(call)]
        by_content = _Pool(range(len(calls)), (_content(known, call) for call in calls))
        strays = []
        for name, indexes in delivered.documents.items():
            numbered = is_numbered_document(name)
            if name and not numbered and name in known.documents:
                yield known.documents[name], indexes
                continue
            twin = by_content.take(_content(delivered, indexes)) if name else NEW
            unnamed = numbered or (0 <= twin < len(names) and is_numbered_document(names[twin]))
            if twin != NEW and (unnamed or not self._use_ids):
                yield calls[twin], indexes
            elif numbered and len(delivered.documents) == 1 and (nested := self._nested_call()):
                yield nested, indexes
            elif name:
                strays.append(indexes)
        if "" in delivered.documents:
            yield range(len(known)), delivered.documents[""]
        yield known.documents.get("", ()), chain.from_iterable(strays)

    def _nested_call(self) -> Sequence[int]:
        """The unnamed call that holds all of the delivery's text, or that the delivery extends.

        Label Studio puts one `-DOCSTART-` above a whole project, however much of it is labelled.
        """
        delivered = set(self._delivered.texts)
        for name, indexes in self._known.documents.items():
            if is_numbered_document(name):
                texts = {self._known.texts[index] for index in indexes}
                if delivered <= texts or (len(texts) > 1 and texts <= delivered):
                    return indexes
        return ()

    def _match_texts(self, known_group: Iterable[int], delivered_group: Iterable[int]) -> None:
        """Any two calls share an "okay", so half of the smaller group's text has to be shared."""
        known, delivered = self._known, self._delivered
        free = array("i", (index for index in known_group if not self._taken[index]))
        open_ = array("i", (index for index in delivered_group if self.matches[index] == NEW))
        if self._use_ids and all(delivered.ids[index] for index in open_):
            free = array("i", (index for index in free if not known.ids[index]))
        pool = _Pool(free, (known.texts[index] for index in free))
        found = array("i", (pool.take(delivered.texts[index]) for index in open_))
        shared = sum(known.lengths[match] for match in found if match != NEW)
        smaller = min(
            sum(known.lengths[index] for index in free),
            sum(delivered.lengths[index] for index in open_),
        )
        if shared * 2 > smaller:
            for index, match in zip(open_, found, strict=True):
                if match != NEW:
                    self._pair(index, match)


def _content(fingerprints: Fingerprints, indexes: Iterable[int]) -> int:
    return hash(tuple(fingerprints.texts[index] for index in indexes))


def _runs(indexes: Sequence[int]) -> Iterator[range]:
    start = indexes[0]
    for index, following in pairwise(chain(indexes, [NEW])):
        if following != index + 1:
            yield range(start, index + 1)
            start = following


def respellings(counts: Counter[str], known: Iterable[str]) -> dict[str, str]:
    """For types that differ from another only in letter case or a final full stop, that other."""
    known = list(known)
    by_preference = sorted(counts, key=lambda name: (-counts[name], len(name), name))
    usual = {_plain(name): name for name in reversed([*known, *by_preference])}
    return {
        name: usual[_plain(name)]
        for name in counts
        if name not in known and usual[_plain(name)] != name
    }


def _plain(name: str) -> str:
    return name.casefold().rstrip(".")
