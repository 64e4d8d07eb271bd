"""Transformers small enough to train in a second, built here so that tests download nothing."""

import string
import zlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

_kept = TemporaryDirectory(prefix="tagmend-tiny-bert-")


@cache
def tiny_bert():
    """The folder of a random two-layer BERT, shared by all tests.

    It knows the demo's words whole and spells out the rest. That is enough to tag generated calls,
    and to compare sentences by the words that they have.
    """
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    entries = _vocabulary()
    ids = {entry: n for n, entry in enumerate(entries)}
    BertTokenizer(vocab=ids, do_lower_case=False, model_max_length=256).save_pretrained(_kept.name)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=1,
        hidden_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=96,
        max_position_embeddings=256,
    )
    model = BertModel(config)
    model.resize_token_embeddings(len(entries), mean_resizing=False)
    # Word identity must stand out from position, as it does in a pretrained model. Each entry has
    # its own seed, so a new word in the demo leaves all other weights as they were.
    for entry, row in zip(entries, model.get_input_embeddings().weight.data, strict=True):
        row.normal_(generator=torch.Generator().manual_seed(zlib.crc32(entry.encode())))
    # With the usual scale of 1, training a random model collapses to one answer for every word.
    for module in model.modules():
        if isinstance(module, torch.nn.LayerNorm):
            torch.nn.init.constant_(module.weight, 6)
    model.save_pretrained(_kept.name)
    return _kept.name


def _vocabulary():
    from annotator.demo import calls
    from annotator.demo.utterances import generate_calls
    from mlcore.insights.acts import examples
    from mlcore.insights.parsing import spoken

    words = {word for utterance in generate_calls("words", 200) for word in utterance.words()}
    words.update(spoken(f"{examples()} {Path(calls.__file__).read_text()}").split())
    letters = string.ascii_letters + string.digits + string.punctuation
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    return list(dict.fromkeys([*entries, *(f"##{letter}" for letter in letters), *sorted(words)]))


def build_tiny_luke(folder):
    """A random LUKE whose tokenizer spells every word out in bytes."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import LukeConfig, LukeModel, LukeTokenizer

    entries = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    entities = {name: n for n, name in enumerate(["[PAD]", "[UNK]", "[MASK]", "[MASK2]"])}
    vocabulary = {entry: n for n, entry in enumerate(entries)}
    tokenizer = LukeTokenizer(vocab=vocabulary, merges=[], entity_vocab=entities)
    tokenizer.save_pretrained(folder)
    config = LukeConfig(
        vocab_size=len(tokenizer),
        entity_vocab_size=len(entities),
        hidden_size=16,
        entity_emb_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    LukeModel(config).save_pretrained(folder)
    return folder
