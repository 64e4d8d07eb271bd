"""Handing a trained model over: a Hugging Face folder, which also holds the ONNX file."""

import shutil
from pathlib import Path

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from zipstream import ZipStream

from annotator.models import TrainedModel
from annotator.services.serving import check_trained
from mlcore.errors import InputError


def copy(model: TrainedModel, target: Path) -> None:
    check_trained(model)
    if target.is_dir() and any(target.iterdir()):
        raise InputError(f"{target} is not empty. Name a new folder.")
    shutil.copytree(model.folder, target, dirs_exist_ok=True)


def download(model: TrainedModel) -> StreamingHttpResponse:
    check_trained(model)
    name = f"{model.project.slug}-model-{model.pk}"
    # Weights do not compress, and so the size is known before the first byte.
    archive = ZipStream.from_path(model.folder, arcname=name)
    headers = {
        "Content-Disposition": content_disposition_header(True, f"{name}.zip"),
        "Content-Length": len(archive),
    }
    return StreamingHttpResponse(archive, "application/zip", headers=headers)
