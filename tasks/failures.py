"""Why a job stopped, in words that the user can act on."""

import shutil
import signal

from django.conf import settings

from mlcore.errors import InputError

_NO_DISK = "The disk that holds Tagmend's files is full. Free some space, then retry."
_LESS_MEMORY = "Use a smaller batch size or model, or a machine with more memory."
_LAST_FREE_BYTES = 1 << 20


def of_error(error: Exception) -> str:
    text = str(error)
    if isinstance(error, InputError):
        return text
    # numpy, torch and safetensors each report these two in a way of their own.
    if "No space left" in text or _disk_is_full():
        return _NO_DISK
    if isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text:
        return f"It ran out of memory. {_LESS_MEMORY}"
    return f"{type(error).__name__}: {text}"


def of_exit(status: int) -> str:
    if _disk_is_full():
        return _NO_DISK
    if status == -signal.SIGKILL:
        return (
            f"The system killed it, which usually means that it ran out of memory. {_LESS_MEMORY}"
        )
    return f"Its process ended with status {status}. The worker's log says more."


def _disk_is_full() -> bool:
    folders = (settings.HOME, settings.ARTEFACTS)
    return any(shutil.disk_usage(folder).free < _LAST_FREE_BYTES for folder in folders)
