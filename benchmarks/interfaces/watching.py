"""Time, memory and queries of Tagmend's processes, seen from outside."""

import sys
import threading
import time
from array import array
from collections import Counter
from contextlib import contextmanager, suppress
from subprocess import DEVNULL

import psutil

_SAMPLE_SECONDS = 0.1


class Watched:
    """A `tagmend` command. Its own queries are counted, and its workers' are not."""

    def __init__(self, arguments, folder, stderr=None):
        log = folder / f"queries-{time.monotonic_ns()}"
        log.touch()
        self._log = log
        command = [sys.executable, "-m", "benchmarks.interfaces.counted", log, *arguments]
        self.process = psutil.Popen(list(map(str, command)), stdout=DEVNULL, stderr=stderr)

    def queries_since(self, count=0):
        with self._log.open("rb") as file:
            file.seek(4 * count)
            return Counter(array("I", file.read()))

    def count_queries(self):
        return self._log.stat().st_size // 4

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])

    def wait_until(self, is_ready):
        while not is_ready():
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.process.args[4:]} has ended")
            time.sleep(0.05)

    def stop(self):
        self.process.terminate()
        self.process.wait()


class Peak:
    bytes = 0


@contextmanager
def peak_memory(process):
    """The most that the process and its descendants held together, sampled."""
    peak, has_ended = Peak(), threading.Event()

    def sample():
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak.bytes = max(peak.bytes, sum(member.memory_info().rss for member in family))

    def keep_sampling():
        while not has_ended.wait(_SAMPLE_SECONDS):
            sample()

    threading.Thread(target=keep_sampling, daemon=True).start()
    try:
        yield peak
    finally:
        has_ended.set()
        sample()
