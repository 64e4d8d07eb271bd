import numpy as np

from annotator.demo.utterances import TYPES, generate_calls
from mlcore.corpus.tags import tag_set
from mlcore.ner import onnx_export, quantising
from mlcore.ner.classifier import Classifier
from mlcore.ner.served import ServedModel

SAMPLE = list(generate_calls("test", 3))


def test_smoothing_keeps_an_outlying_feature_from_drowning_the_others(
    tiny_model, tmp_path, monkeypatch
):
    classifier = Classifier(tiny_model, tag_set(TYPES), max_tokens=32)
    # The same function, but with one huge feature going into each layer's last product.
    for layer in classifier.model.base_model.encoder.layer:
        layer.output.dense.weight.data *= 100
        layer.intermediate.dense.bias.data[0] = 100
        layer.output.dense.weight.data[:, 0] = 0
    classifier.save(tmp_path)

    def served(max_f1_loss):
        monkeypatch.setattr(onnx_export, "MAX_F1_LOSS", max_f1_loss)
        onnx_export.export_for_serving(classifier, tmp_path, SAMPLE)
        return ServedModel(tmp_path).log_probs(utterance.words() for utterance in SAMPLE)

    exact, smoothed = served(max_f1_loss=-1), served(max_f1_loss=1)
    monkeypatch.setattr(quantising, "_TOLERATED_SPREAD", np.inf)
    plain = served(max_f1_loss=1)
    assert np.abs(smoothed - exact).mean() < np.abs(plain - exact).mean() / 3
