"""Import and export: time beside Label Studio's, and peak memory at ten times the usual size.

    python -m benchmarks.files speed FILE --label-studio PATH_TO_ITS_COMMAND
    python -m benchmarks.files memory FILE

FILE is any labelled file. Its utterances are repeated up to the size that is measured.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from operator import sub
from pathlib import Path

import httpx
import orjson
import psutil

from benchmarks.label_studio_server import TOKEN, running
from mlcore.corpus.formats import FORMATS, read_utterances, write_utterances
from mlcore.corpus.utterance import Utterance

TAGMEND = Path(sys.executable).with_name("tagmend")


def repeated(source: Path, size: int) -> Iterator[Utterance]:
    copies = (
        replace(utterance, document=utterance.document and f"{utterance.document}-{copy}")
        for copy in count()
        for utterance in read_utterances(source)
    )
    return islice(copies, size)


def make_file(source: Path, size: int, format: str, folder: Path) -> Path:
    path = folder / f"{format}{FORMATS[format].suffix}"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(write_utterances(repeated(source, size), format))
    return path


def tagmend(home: Path, *arguments: object) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of one command, start-up included."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TAGMEND_")}
    # An installed package has its bytecode, so a checkout may keep some too.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.perf_counter()
    process = subprocess.Popen(
        [TAGMEND, *map(str, arguments)],
        env=environment | {"TAGMEND_HOME": str(home)},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tagmend {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_label_studio(url: str, tasks: Path, types: set[str], size: int) -> list[float]:
    """Seconds and CPU seconds of the import, then of the export. Each is one request."""
    http = httpx.Client(base_url=url, headers={"Authorization": f"Token {TOKEN}"}, timeout=None)
    labels = "".join(f'<Label value="{name}"/>' for name in types)
    config = (
        f'<View><Labels name="label" toName="text">{labels}</Labels>'
        '<Text name="text" value="$text"/></View>'
    )
    created = http.post("/api/projects/", json={"title": "benchmark", "label_config": config})
    project = f"/api/projects/{created.raise_for_status().json()['id']}"
    body, headers = tasks.read_bytes(), {"Content-Type": "application/json"}
    started = _clocks()
    http.post(f"{project}/import", content=body, headers=headers).raise_for_status()
    imported = _clocks()
    export = http.get(f"{project}/export?exportType=JSON").raise_for_status()
    exported = _clocks()
    assert len(orjson.loads(export.content)) == size
    return [*map(sub, imported, started), *map(sub, exported, imported)]


def _clocks() -> tuple[float, float]:
    """The time, and the CPU time that the server has used."""
    used = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return time.perf_counter(), sum(times.user + times.system for times in used)


def speed(source: Path, size: int, command: str, runs: int, folder: Path) -> None:
    files = {name: make_file(source, size, name, folder) for name in ("label-studio", "conll")}
    types = {span.label for utterance in read_utterances(source) for span in utterance.spans or ()}
    with running(command, folder) as url:
        peer = [time_label_studio(url, files["label-studio"], types, size) for _ in range(runs)]
    peer_import, import_cpu, peer_export, export_cpu = map(
        statistics.median, zip(*peer, strict=True)
    )
    print(f"Label Studio import: {peer_import:.1f} s ({import_cpu:.1f} s of CPU)")
    print(f"Label Studio export: {peer_export:.1f} s ({export_cpu:.1f} s of CPU)")
    # Like the peer's, the store exists before the clock starts.
    tagmend(folder / "home", "import", "first", source, "--dry-run")
    for format, path in files.items():
        for step, peer_seconds in (("import", peer_import), ("export", peer_export)):
            target = [path] if step == "import" else ["--output", folder / "out"]
            measured = [
                tagmend(folder / "home", step, f"{format}{n}", *target) for n in range(runs)
            ]
            seconds, cpu, _ = map(statistics.median, zip(*measured, strict=True))
            print(
                f"Tagmend {step}, {format}: {seconds:.2f} s ({cpu:.2f} s of CPU), "
                f"{peer_seconds / seconds:.1f} times as fast"
            )


def memory(source: Path, size: int, format: str, folder: Path) -> None:
    path, output = make_file(source, size, format, folder), folder / "out"
    steps = {
        "import": ("import", "large", path),
        "the same import again": ("import", "large", path),
        "export": ("export", "large", "--output", output),
    }
    print(f"{size:,} utterances as {format}, {path.stat().st_size / 1e6:.0f} MB")
    for name, arguments in steps.items():
        seconds, cpu, megabytes = tagmend(folder / "home", *arguments)
        print(f"{name}: {seconds:.0f} s ({cpu:.0f} s of CPU), {megabytes:.0f} MB")
    assert output.stat().st_size == path.stat().st_size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--label-studio", default="label-studio")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--format", choices=FORMATS, default="conll", help="for `memory`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.measure == "speed":
            speed(options.file, 20_000, options.label_studio, options.runs, Path(folder))
        else:
            memory(options.file, 555_220, options.format, Path(folder))


if __name__ == "__main__":
    main()
