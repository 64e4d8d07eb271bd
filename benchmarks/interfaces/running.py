"""One run: each size in a fresh copy of its project, then the samples, then what was left out."""

import hashlib
import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

import django
from django.conf import settings
from django.core.management import get_commands
from django.db import connection

from benchmarks.interfaces import building, commands, reads, routes, samples, writes
from benchmarks.interfaces.bench import Bench
from benchmarks.interfaces.table import Table
from benchmarks.interfaces.web import Web


def run(options, kept):
    sizes, files = sorted(options.sizes), (options.labelled_file, options.calls_file)
    homes = {size: _built(kept, size, files) for size in sizes}
    bench = Bench(*files, options.only, Table())
    for size, home in homes.items():
        _start_from(home)
        bench.size = size
        if size == sizes[0]:
            _sit(bench, [commands.starting], bench)
        with Web(bench) as web:
            for path in reads.addresses():
                _try(bench, path, web.read, path)
            _sit(bench, writes.SITTINGS, web)
        _start_from(home)
        _sit(bench, commands.SITTINGS, bench)
    _start_from(homes[sizes[0]])
    for case in samples.SAMPLES:
        if bench.wants(_name(case)):
            _try(bench, _name(case), samples.extrapolate, bench, case, sizes)

    bench.table.print_misses()
    if not options.only:
        ours = {name for name, app in get_commands().items() if app == "annotator"}
        left = [f"tagmend {name}" for name in sorted(ours - bench.commands)]
        print(f"\nNo case for: {', '.join([*left, *routes.without_a_case(bench.requests)])}")
    if bench.failures:
        sys.exit("\n".join(["\nThese cases failed:", *bench.failures]))


def _sit(bench, sittings, argument):
    for sitting in sittings:
        if bench.wants(_name(sitting)):
            _try(bench, _name(sitting), sitting, argument)


def _try(bench, name, case, *arguments):
    try:
        case(*arguments)
    except Exception as error:  # noqa: BLE001 - the other cases are still worth their minutes.
        bench.failures.append(f"{name} at {bench.size:,}: {error!r}")


def _name(case):
    return f"{case.__module__.rpartition('.')[2]}.{case.__name__}"


def _built(kept, size, files):
    """A kept project serves as long as the schema and the files are the same."""
    migrations = sorted(settings.BASE_DIR.glob("annotator/migrations/*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (*migrations, *files)))
    home, draft = kept / f"{size}-{digest.hexdigest()[:8]}", kept / "draft"
    if not home.exists():
        print(f"Building the project of {size:,} utterances.", file=sys.stderr)
        shutil.rmtree(draft, ignore_errors=True)
        # In a process of its own, since Django reads the home's path only once.
        fresh = {"mp_context": multiprocessing.get_context("spawn"), "initializer": django.setup}
        with (
            patch.dict(os.environ, TAGMEND_HOME=str(draft)),
            ProcessPoolExecutor(1, **fresh) as pool,
        ):
            pool.submit(building.build, size, *files).result()
        draft.rename(home)
    return home


def _start_from(home):
    connection.close()
    shutil.rmtree(settings.HOME)
    shutil.copytree(home, settings.HOME)
    # Otherwise the first write to the store would pay for putting the copy on disk.
    os.sync()
