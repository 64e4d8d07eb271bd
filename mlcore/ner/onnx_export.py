"""Turning a trained model into the ONNX graph that is served."""

import copy
import logging
import math
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from onnxruntime.transformers.optimizer import optimize_model

from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError
from mlcore.ner.batches import sorted_batches
from mlcore.ner.classifier import Classifier
from mlcore.ner.metrics import overall_f1
from mlcore.ner.quantising import quantise
from mlcore.ner.served import GRAPH, ServedModel, write_description

MAX_F1_LOSS = 0.003
_CALIBRATION_UTTERANCES = 100
# The fusions are written for these, and others keep the plain graph.
_FUSABLE = {"bert", "distilbert", "roberta", "xlm-roberta"}


class Check(NamedTuple):
    """F1 of the trained and of the int8 model on the same utterances, and which one is served."""

    trained_f1: float
    int8_f1: float
    precision: str


def export_for_serving(classifier: Classifier, folder: Path, sample: Sequence[Utterance]) -> Check:
    """Add the graph to the classifier's saved folder: int8, unless that costs F1 on `sample`."""
    trained_f1 = overall_f1(classifier, sample)
    spread = sample[:: math.ceil(len(sample) / _CALIBRATION_UTTERANCES)]
    typical = classifier.windower(utterance.words() for utterance in spread)
    write_description(folder, classifier.tags, classifier.max_tokens)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        exact = Path(scratch, GRAPH)
        # The tools warn about matters that the F1 check settles.
        logging.disable(logging.WARNING)
        try:
            _export(classifier.model, exact)
            quantise(exact, folder / GRAPH, sorted_batches(typical, batch_tokens=256))
        finally:
            logging.disable(logging.NOTSET)
        int8_f1 = overall_f1(ServedModel(folder), sample)
        if int8_f1 >= trained_f1 - MAX_F1_LOSS:
            return Check(trained_f1, int8_f1, "int8")
        exact.replace(folder / GRAPH)
    return Check(trained_f1, int8_f1, "float32")


def check_exportable(classifier: Classifier, folder: Path) -> None:
    """Before training, so that hours are not spent on an architecture that cannot be served."""
    kind = classifier.model.config.model_type
    if kind not in _FUSABLE:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            try:
                _export(copy.deepcopy(classifier.model), Path(scratch, GRAPH))
            except (RuntimeError, ValueError, TypeError) as error:
                raise InputError(
                    f"A {kind} model cannot be exported to ONNX for serving. It can be a --teacher."
                ) from error


class _LogitsOnly(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).logits


def _export(model: Any, path: Path) -> None:
    # Eager attention, traced with padding, gives the pattern that ONNX Runtime knows how to fuse.
    model.set_attn_implementation("eager")
    mask = torch.tensor([[1, 1, 1, 1], [1, 1, 1, 0]])
    inputs = ["input_ids", "attention_mask"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _LogitsOnly(model).cpu().eval(),
            (torch.zeros_like(mask), mask),
            path,
            input_names=inputs,
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "sequence"} for name in [*inputs, "logits"]},
            opset_version=17,
            dynamo=False,
        )
    config = model.config
    if config.model_type in _FUSABLE:
        sizes = {"num_heads": config.num_attention_heads, "hidden_size": config.hidden_size}
        optimize_model(str(path), "bert", opt_level=0, **sizes).save_model_to_file(str(path))
