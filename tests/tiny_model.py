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
        hidden_size=48,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=96,
        max_position_embeddings=256,
    )
    model = BertModel(config)
    # Word identity must stand out from position, as it does in a pretrained model.
    torch.nn.init.normal_(model.get_input_embeddings().weight, std=0.1)
    model.save_pretrained(folder)
    return folder
