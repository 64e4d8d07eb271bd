"""What the cases of one size share, and running a command."""

import re
import resource
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL

import psutil
from django.conf import settings

from annotator.models import Job
from benchmarks.interfaces.building import TRAINING_FILE
from benchmarks.interfaces.table import PATIENCE_SECONDS, Row, Table
from benchmarks.interfaces.watching import Watched, peak_memory

_LOOK_EVERY_SECONDS = 0.005
_MINUTE = 60


@dataclass
class Bench:
    labelled_file: Path
    calls_file: Path
    only: str
    table: Table
    size: int = 0
    # What has been timed, to be compared with what there is.
    requests: set = field(default_factory=set)
    commands: set = field(default_factory=set)
    failures: list = field(default_factory=list)

    @property
    def folder(self):
        """For files that last as long as this size is timed."""
        return settings.HOME

    @property
    def training_file(self):
        return settings.HOME / TRAINING_FILE

    def wants(self, name):
        return re.search(self.only, name) is not None

    def add(self, row):
        self.table.add(self.size, row)

    def time(self, *arguments, target=None, note=""):
        row = self.run(*arguments)
        row.target, row.note = target, note
        self.add(row)

    def run(self, *arguments):
        """A `tagmend` command's row, which is not yet in the table."""
        self.commands.add(arguments[0])
        shown = (word.name if isinstance(word, Path) else str(word) for word in arguments)
        row = Row("command", " ".join(shown), 0)
        log, cpu, started = self.folder / "stderr", _cpu_of_children(), time.perf_counter()
        silence = 0
        with log.open("w") as stderr:
            command = Watched(arguments, self.folder, stderr=stderr)
            with peak_memory(command.process) as peak:
                while command.process.poll() is None:
                    if not log.stat().st_size:
                        silence = time.perf_counter() - started
                    time.sleep(_LOOK_EVERY_SECONDS)
                row.seconds = time.perf_counter() - started
        if command.process.returncode:
            raise RuntimeError(f"{row.case}: {log.read_text()}")
        row.cpu_seconds, row.peak_bytes = _cpu_of_children() - cpu, peak.bytes or None
        row.queries = command.count_queries()
        if silence > PATIENCE_SECONDS:
            row.misses.append(f"silent for {silence:.1f} s")
        if row.seconds > _MINUTE and " left" not in log.read_text():
            row.misses.append("no time left is shown")
        return row

    def time_jobs(self):
        """Let a worker do the jobs that wait. Each has a row, with the whole worker's memory."""
        waiting = list(Job.objects.filter(state=Job.State.QUEUED))
        unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
        worker = Watched(["worker"], self.folder, stderr=DEVNULL)
        try:
            with peak_memory(worker.process) as peak:
                worker.wait_until(lambda: not unfinished.exists())
        finally:
            worker.stop()
        for job in waiting:
            job.refresh_from_db()
            if job.state != Job.State.DONE:
                raise RuntimeError(f"{job}: {job.error}")
            self.add(Row("job", job.title, job.seconds, peak_bytes=peak.bytes))

    def run_python(self, name, code):
        """The row of a program that imports Tagmend."""
        cpu, started = _cpu_of_children(), time.perf_counter()
        process = psutil.Popen([sys.executable, "-c", code])
        with peak_memory(process) as peak:
            if process.wait():
                raise RuntimeError(f"{name} failed")
        seconds, cpu = time.perf_counter() - started, _cpu_of_children() - cpu
        return Row("Python", name, seconds, cpu_seconds=cpu, peak_bytes=peak.bytes)


def _cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
