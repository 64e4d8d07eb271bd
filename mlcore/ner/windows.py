"""Words to subword ids. An utterance that is too long becomes overlapping windows."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

# A word is read from its first subword, so the tail of a very long one adds nothing.
_MAX_SUBWORDS_PER_WORD = 16
_CACHED_WORDS = 200_000


@dataclass(frozen=True)
class Windows:
    """Window `n` holds `ids[id_starts[n]:id_starts[n + 1]]`.

    It answers for the words from `word_starts[n]` up to `word_starts[n + 1]`, counted through all
    utterances, so every word belongs to exactly one window.
    """

    ids: NDArray[np.int32]
    id_starts: NDArray[np.int64]
    word_starts: NDArray[np.int64]
    # For each word, the place of its first subword within its window.
    heads: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.id_starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.id_starts[1:] - self.id_starts[:-1]


class Windower:
    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        """`tokenizer` is the `backend_tokenizer` of a transformers tokenizer."""
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" in a transcript is text.
        self._tokenizer.encode_special_tokens = True
        sample = self._tokenizer.encode(["."], is_pretokenized=True)
        inner = [place for place, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening: list[int] = sample.ids[: inner[0]]
        self._closing: list[int] = sample.ids[inner[-1] + 1 :]
        # Stands in for words that the tokenizer drops, such as a zero-width space.
        self._placeholder: list[int] = [sample.ids[inner[-1]]]
        self._room = max_tokens - len(self._opening) - len(self._closing)
        self._subwords = lru_cache(_CACHED_WORDS)(self._encode)

    def __call__(self, utterances: Iterable[Sequence[str]]) -> Windows:
        """Windows over `utterances`, each given as its words."""
        ids, heads = array("i"), array("i")
        id_starts, word_starts = array("q", [0]), array("q", [0])
        for words in utterances:
            pieces = [self._subwords(word) for word in words]
            offsets = [0, *accumulate(map(len, pieces))]
            for seen, answered in _split(offsets, self._room):
                shift = len(self._opening) - offsets[seen.start]
                heads.extend([offset + shift for offset in offsets[answered]])
                ids.extend(self._opening)
                ids.extend([subword for piece in pieces[seen] for subword in piece])
                ids.extend(self._closing)
                id_starts.append(len(ids))
                word_starts.append(len(heads))
        return Windows(*map(np.asarray, (ids, id_starts, word_starts, heads)))

    def _encode(self, word: str) -> list[int]:
        encoding = self._tokenizer.encode([word], is_pretokenized=True, add_special_tokens=False)
        limit = min(_MAX_SUBWORDS_PER_WORD, self._room // 2)
        return encoding.ids[:limit] or self._placeholder


def _split(offsets: list[int], room: int) -> Iterator[tuple[slice, slice]]:
    """For each window, the words that it sees and those that it answers for.

    `offsets` counts the subwords before each word, and ends with their total.
    """
    words, context, first = len(offsets) - 1, room // 8, 0
    while first < words:
        start = bisect_left(offsets, offsets[first] - context)
        end = bisect_right(offsets, offsets[start] + room) - 1
        last = end if end == words else bisect_right(offsets, offsets[end] - context) - 1
        last = max(last, first + 1)
        yield slice(start, end), slice(first, last)
        first = last
