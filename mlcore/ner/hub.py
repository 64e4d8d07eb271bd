"""Finding the files of a pretrained model."""

from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from mlcore.errors import InputError

# No pickled weights and no code.
_SAFE_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_VOCABULARIES = ["tokenizer.json", "vocab.txt", "vocab.json"]


def model_folder(name: str) -> Path:
    """`name` is a folder or a Hugging Face model. A cached model needs no network."""
    folder = Path(name) if Path(name).is_dir() else _fetch(name)
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"The model {name} has no safetensors weights; no other kind is loaded.")
    return folder


def _fetch(name: str) -> Path:
    try:
        weights = try_to_load_from_cache(name, "model.safetensors")
        if isinstance(weights, str):
            folder = Path(weights).parent
            if any((folder / vocabulary).exists() for vocabulary in _VOCABULARIES):
                return folder
        return Path(snapshot_download(name, allow_patterns=_SAFE_FILES))
    except (OSError, ValueError, httpx.HTTPError) as error:
        raise InputError(
            f"The model {name} could not be downloaded ({type(error).__name__}). Check its name "
            "and the connection to Hugging Face, or give the path of a folder that holds it."
        ) from error
