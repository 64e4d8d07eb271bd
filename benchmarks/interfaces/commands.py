"""The commands that need no pretrained model."""

from subprocess import DEVNULL

from annotator.cli import COMMANDS
from annotator.models import Worker
from benchmarks.interfaces.building import LEAD, PROJECT
from benchmarks.interfaces.text import call_name
from benchmarks.interfaces.watching import Watched

_START_SECONDS = 1


def starting(bench):
    """The same at every size."""
    bench.time("--help", target=0.5)
    timed = set(bench.commands)
    for name in COMMANDS:
        bench.time(name, "--help", target=_START_SECONDS)
    bench.commands = timed


def brief(bench):
    for arguments in [
        ["token", LEAD],
        ["adduser", "newcomer", "--project", PROJECT],
        ["report", PROJECT, "--json"],
        ["model", PROJECT, "list"],
    ]:
        bench.time(*arguments, target=_START_SECONDS)
    bench.time("report", PROJECT)
    bench.time("model", PROJECT, "export", bench.folder / "model", note="a tiny model")


def worker(bench):
    running = Watched(["worker"], bench.folder, stderr=DEVNULL)
    try:
        running.wait_until(lambda: Worker.objects.exists())
        bench.time("worker", "--check", target=_START_SECONDS)
    finally:
        running.stop()


def files(bench):
    bench.time("import", "fresh", bench.training_file)
    bench.time("export", PROJECT, "--output", bench.folder / "out.conll")


def keeping(bench):
    backup = bench.folder / "backup.zip"
    bench.time("backup", backup, "--project", PROJECT)
    bench.time("prune", PROJECT)
    bench.time("erase", PROJECT, call_name(2))
    bench.time("delete", PROJECT, "--confirm", PROJECT)
    bench.time("restore", backup)


SITTINGS = [brief, worker, files, keeping]
