import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from annotator.demo.utterances import TYPES, generate_calls
from mlcore.corpus.tags import tag_set
from mlcore.errors import InputError
from mlcore.ner import checkpoint, classifier, onnx_export
from mlcore.ner.batches import packed, padded
from mlcore.ner.classifier import Classifier
from mlcore.ner.dropout import use_pattern_dropout
from mlcore.ner.examples import to_examples
from mlcore.ner.hub import model_folder
from mlcore.ner.metrics import overall_f1
from mlcore.ner.prediction import predict
from mlcore.ner.served import ServedModel
from mlcore.ner.settings import TrainingSettings
from mlcore.ner.training import fine_tune

TAGS = tag_set(TYPES)
TRAIN, TEST = list(generate_calls("train", 40)), list(generate_calls("test", 5))
SETTINGS = TrainingSettings(epochs=4, batch_size=16, learning_rate=0.003)


def train(name, utterances=TRAIN, **options):
    model = Classifier(name, TAGS, max_tokens=32)
    fine_tune(model, to_examples(utterances, model.windower, TAGS), SETTINGS, **options)
    return model


@pytest.fixture(scope="module")
def trained(tiny_model):
    return train(tiny_model)


@pytest.fixture(scope="module")
def served_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    trained.save(folder)
    check = onnx_export.export_for_serving(
        Classifier(str(folder), TAGS, max_tokens=32), folder, TRAIN
    )
    assert check.precision == "int8"
    return folder


def test_training_teaches_the_entities(trained):
    assert overall_f1(trained, TEST) > 0.8


@pytest.mark.parametrize("lay_out", [packed, padded])
def test_a_window_scores_as_it_does_alone_in_transformers(served_folder, monkeypatch, lay_out):
    monkeypatch.setattr(classifier, "best_dtype", lambda device: torch.float32)
    ours = Classifier(str(served_folder), TAGS, max_tokens=32)
    windows = ours.windower(utterance.words() for utterance in TEST)
    alone = [padded(windows, np.array([number])) for number in range(len(windows))]
    expected = [ours.model(torch.from_numpy(one.ids)).logits[0, one.heads] for one in alone]
    batch = lay_out(windows, np.arange(len(windows)))
    torch.testing.assert_close(
        ours.logits(batch)[batch.words.argsort()], torch.cat(expected), atol=1e-4, rtol=0
    )


def test_pattern_dropout_drops_its_share_of_every_feature_and_keeps_the_mean():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Dropout(0.1))
    use_pattern_dropout(model)
    dropped = model(torch.ones(2000, 768))
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert ((dropped == 0).float().mean(dim=0) - 0.1).abs().max() < 0.04
    assert model.eval()(torch.ones(3)).tolist() == [1, 1, 1]


def test_a_resumed_run_skips_what_was_done_and_ends_the_same(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SAVE_EVERY_SECONDS", 0)
    file, shares = tmp_path / "checkpoint.safetensors", []

    def crash_half_way(share, step):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tiny_model, TEST, progress=crash_half_way, checkpoint_file=file)
    resumed = train(tiny_model, TEST, progress=lambda s, _: shares.append(s), checkpoint_file=file)
    assert shares[0] > 0.6
    torch.testing.assert_close(
        resumed.model.state_dict(), train(tiny_model, TEST).model.state_dict()
    )


@pytest.mark.parametrize(
    ("examples", "schedule"), [(55_522, (5, 64)), (2_500, (5, 64)), (600, (5, 18)), (100, (23, 16))]
)
def test_a_small_project_gets_enough_steps(examples, schedule):
    assert TrainingSettings().schedule(examples) == schedule


def test_chosen_epochs_and_batch_size_are_kept():
    assert TrainingSettings(epochs=2, batch_size=64).schedule(100) == (2, 64)


def test_the_served_model_scores_like_the_trained_one(trained, served_folder):
    served = overall_f1(ServedModel(served_folder), TEST)
    assert served == pytest.approx(overall_f1(trained, TEST), abs=0.03)


def test_int8_is_not_served_when_it_costs_f1(served_folder, tmp_path, monkeypatch):
    folder = shutil.copytree(served_folder, tmp_path / "model")
    monkeypatch.setattr(onnx_export, "MAX_F1_LOSS", -1)
    model = Classifier(str(folder), TAGS, max_tokens=32)
    assert onnx_export.export_for_serving(model, folder, TEST).precision == "float32"
    assert (folder / "model.onnx").stat().st_size > (served_folder / "model.onnx").stat().st_size


def test_long_and_empty_texts_are_tagged_whole(served_folder):
    long = "thanks for calling brightwell this is maria how can i help " * 30
    empty, tagged = predict(ServedModel(served_folder), ["", long])
    assert empty.spans == ()
    assert [span.label for span in tagged.spans if span.start > len(long) - 60] == ["ORG", "PER"]
    assert all(0 < confidence <= 1 for confidence in tagged.confidences)


def test_the_saved_folder_works_in_a_transformers_pipeline(served_folder):
    from transformers import pipeline

    tag = pipeline("token-classification", str(served_folder), aggregation_strategy="first")
    found = tag("thanks for calling brightwell this is maria how can i help")
    assert [(e["word"], e["entity_group"]) for e in found] == [
        ("brightwell", "ORG"),
        ("maria", "PER"),
    ]


def test_pickled_weights_are_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(InputError, match="no safetensors"):
        model_folder(str(tmp_path))


def test_a_model_that_cannot_be_downloaded_is_named():
    with pytest.raises(InputError, match="nobody/no-model could not be downloaded"):
        model_folder("nobody/no-model")


def test_serving_loads_no_torch_and_starts_no_telemetry(served_folder, tmp_path):
    # ONNX Runtime's telemetry begins by writing a device id to the user's cache folder.
    script = (
        "import pathlib, sys; from mlcore.ner.served import ServedModel;"
        "ServedModel(pathlib.Path(sys.argv[1])); assert 'torch' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script, served_folder], env={"HOME": tmp_path}, check=True
    )
    assert list(tmp_path.iterdir()) == []
