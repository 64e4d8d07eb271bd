"""Time every feature through every interface: commands, API, pages, admin and Python.

Pages and the API are timed against a real `tagmend serve`. A read shows the median of three
requests after a first one, and a write is done once. Peak memory is that of the server or the
command, with its workers. Rows that miss a target are marked, and listed again at the end.
"""

import argparse
import os
import tempfile
from pathlib import Path

import django


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled_file", type=Path, help="utterances with entities")
    parser.add_argument("calls_file", type=Path, help="calls as JSONL")
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 55_522, 555_220])
    parser.add_argument(
        "--only",
        default="",
        help="a pattern for the cases' names, such as 'API .*utterances', 'Chromium', "
        "'writes.bulk_fix', 'commands.keeping' or 'samples.train'",
    )
    parser.add_argument("--keep", type=Path, help="keep the projects here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TAGMEND_HOME"] = str(Path(scratch, "home"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        # Playwright runs an event loop in this thread, which Django takes for a server's.
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
        django.setup()
        from benchmarks.interfaces.running import run

        run(options, (options.keep or Path(scratch, "kept")).resolve())


if __name__ == "__main__":
    main()
