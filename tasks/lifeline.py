"""Ending with the parent process, even when that was killed."""

import os
import threading
from collections.abc import Callable


def when_parent_is_gone(react: Callable[[], object]) -> None:
    """The parent holds our standard input open, and the system closes it when the parent ends."""

    def watch() -> None:
        os.read(0, 1)
        react()

    threading.Thread(target=watch, daemon=True).start()
