"""Transformers small enough to train in a second, built here so that tests download nothing."""

import string


def build_tiny_bert(folder, words=()):
    """A random two-layer BERT whose vocabulary has `words` whole, and spells out the rest."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_letters + string.digits + string.punctuation
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    entries += [f"##{letter}" for letter in letters]
    vocabulary = {entry: n for n, entry in enumerate(dict.fromkeys([*entries, *sorted(words)]))}
    BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=256).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=96,
        max_position_embeddings=256,
    )
    model = BertModel(config)
    # Word identity must stand out from position, as it does in a pretrained model.
    torch.nn.init.normal_(model.get_input_embeddings().weight, std=1)
    # With the usual scale of 1, training a random model collapses to one answer for every word.
    for module in model.modules():
        if isinstance(module, torch.nn.LayerNorm):
            torch.nn.init.constant_(module.weight, 6)
    model.save_pretrained(folder)
    return folder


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
