import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from mlcore.ner.batches import packed, sorted_batches
from mlcore.ner.windows import Windower

WORDS = st.sampled_from(["hello", "xq", "unheardofword", "z" * 90, "\u200b", "[SEP]", "北", "."])
UTTERANCES = st.lists(st.lists(WORDS, max_size=40), max_size=6)


@pytest.fixture(scope="module")
def tokenizer(tiny_model):
    return Tokenizer.from_file(f"{tiny_model}/tokenizer.json")


def first_subword(tokenizer, word):
    windows = Windower(tokenizer, 200)([[word]])
    return windows.ids[windows.heads[0]]


@given(UTTERANCES, st.integers(16, 64))
def test_every_word_is_answered_once_at_its_first_subword(tokenizer, utterances, max_tokens):
    windows = Windower(tokenizer, max_tokens)(utterances)
    words = [word for utterance in utterances for word in utterance]
    first = {word: first_subword(tokenizer, word) for word in set(words)}
    answers = [[] for _ in words]
    for batch in sorted_batches(windows, batch_tokens=100):
        assert batch.ids.shape[1] <= max_tokens
        for word, head in zip(batch.words, batch.heads, strict=True):
            answers[word].append(batch.ids.ravel()[head])
    assert answers == [[first[word]] for word in words]


def test_a_word_at_the_seam_of_two_windows_has_context_on_both_sides(tokenizer):
    windows = Windower(tokenizer, 34)([["hello"] * 100])
    seam = windows.word_starts[1]
    assert windows.lengths[0] - 2 - windows.heads[seam - 1] >= 4
    assert windows.heads[seam] - 1 >= 4


def test_a_special_token_in_the_text_is_only_text(tokenizer):
    ids = Windower(tokenizer, 200)([["hello", "[SEP]", "hello"]]).ids.tolist()
    assert ids.count(tokenizer.token_to_id("[SEP]")) == 1


def test_packing_a_random_batch_leaves_little_padding(tokenizer):
    lengths = np.random.default_rng(0).integers(1, 45, 64)
    windows = Windower(tokenizer, 200)([["hello"] * length for length in lengths])
    batch = packed(windows, np.arange(64))
    assert sorted(batch.words) == list(range(lengths.sum()))
    assert (batch.segments == 0).mean() < 0.08
