import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Leaves out the messages of exceptions, which may quote a transcript or a secret."""

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, trace = ei
        return f"{''.join(traceback.format_tb(trace))}{kind.__module__}.{kind.__qualname__}"
