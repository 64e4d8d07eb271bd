"""Handing a trained model over: a Hugging Face folder, which also holds the ONNX file."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from django.http import FileResponse

from annotator.models import TrainedModel
from annotator.services.serving import check_trained
from mlcore.errors import InputError


def copy(model: TrainedModel, target: Path) -> None:
    check_trained(model)
    if target.is_dir() and any(target.iterdir()):
        raise InputError(f"{target} is not empty. Name a new folder.")
    shutil.copytree(model.folder, target, dirs_exist_ok=True)


def download(model: TrainedModel) -> FileResponse:
    check_trained(model)
    name = f"{model.project.slug}-model-{model.pk}"
    file = tempfile.TemporaryFile(dir=model.project.folder)  # noqa: SIM115 - the response closes it.
    # Weights do not compress.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_STORED) as archive:
        for path in sorted(model.folder.iterdir()):
            archive.write(path, f"{name}/{path.name}")
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.zip")
