from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile


@contextmanager
def on_disk(upload: "UploadedFile[bytes]") -> Iterator[Path]:
    """The readers take a path, and Django keeps a small upload in memory."""
    with NamedTemporaryFile(dir=settings.HOME) as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        yield Path(copy.name)
