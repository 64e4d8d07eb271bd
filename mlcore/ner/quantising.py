"""From an exact ONNX graph to the int8 one that is served."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array
from onnxruntime.quantization import QuantType, quantize_dynamic

from mlcore.ner.batches import Batch
from mlcore.ner.served import graph_inputs

_PRODUCTS = ["Attention", "MatMul"]
# How much of an outlying feature's size moves from the activations into the weights.
_SMOOTHING = 0.6
# Inputs whose largest feature is within this many times the typical one need no smoothing.
_TOLERATED_SPREAD = 6


def quantise(source: Path, target: Path, sample: Iterable[Batch]) -> None:
    """`sample` is some typical text, from which the sizes of the activations are learned."""
    model = onnx.load(source)
    weights = {weight.name: weight for weight in model.graph.initializer}
    *products, head = (
        node for node in model.graph.node if node.op_type in _PRODUCTS and node.input[1] in weights
    )
    head_name = head.name
    peaks = _peaks(source, sorted({node.input[0] for node in products}), sample)
    nodes = []
    for node in model.graph.node:
        if node.op_type == "SkipLayerNormalization":
            nodes += _unfused(node)
        elif node in products:
            nodes += _smoothed(node, weights[node.input[1]], peaks[node.input[0]])
        else:
            nodes.append(node)
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=_PRODUCTS,
        nodes_to_exclude=[head_name],
        per_channel=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _peaks(
    source: Path, names: list[str], sample: Iterable[Batch]
) -> dict[str, NDArray[np.float32]]:
    """The largest size of each feature, for each of the activations `names`."""
    probe = onnx.load(source)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(
        probe.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    peaks: dict[str, NDArray[np.float32]] = {}
    for batch in sample:
        for name, values in zip(names, session.run(names, graph_inputs(batch)), strict=True):
            peak = np.abs(values).reshape(-1, values.shape[-1]).max(axis=0)
            peaks[name] = np.maximum(peak, peaks.get(name, 1e-6))
    return peaks


def _smoothed(
    node: onnx.NodeProto, weight: onnx.TensorProto, peaks: NDArray[np.float32]
) -> list[onnx.NodeProto]:
    """The same product, with outlying features scaled down and their weights up (SmoothQuant).

    A few of BERT's features are thirty times the rest, which would leave those three of the
    eight bits.
    """
    excess = np.maximum(peaks / np.median(peaks), 1)
    if excess.max() < _TOLERATED_SPREAD:
        return [node]
    scale, name = excess**_SMOOTHING, node.output[0]
    weight.CopyFrom(from_array(to_array(weight) * scale[:, None], weight.name))
    constant = make_node("Constant", [], [f"{name}/scale"], value=from_array(1 / scale))
    scaling = make_node("Mul", [node.input[0], *constant.output], [f"{name}/smoothed"])
    node.input[0] = scaling.output[0]
    return [constant, scaling, node]


def _unfused(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Fusing attention needs this operator, but on the CPU its parts are twice as fast."""
    total, skip, gain, shift, *bias = node.input
    (epsilon,) = (attribute.f for attribute in node.attribute if attribute.name == "epsilon")
    parts = []
    for place, term in enumerate([*bias, skip]):
        parts.append(make_node("Add", [total, term], [f"{node.output[0]}/sum{place}"]))
        total = parts[-1].output[0]
    norm = make_node("LayerNormalization", [total, gain, shift], node.output[:1], epsilon=epsilon)
    return [*parts, norm]
