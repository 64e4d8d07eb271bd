import sys
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from mlcore.insights.formats import read_named_files
from mlcore.insights.formats.descriptions import read_categories
from mlcore.insights.settings import WEIGHTS_HELP, InsightSettings, parse_weights


class Command(TagmendCommand):
    needs_store = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file of calls, or a folder or ZIP of them")
        parser.add_argument(
            "--categories",
            type=Path,
            help="a JSON object of name to description, or a folder of text files per category",
        )
        parser.add_argument("--weights", default="", help=WEIGHTS_HELP)
        parser.add_argument(
            "--encoder", default=settings.INSIGHTS_MODEL, help="a sentence encoder's name or folder"
        )
        parser.add_argument("--encoding", default="", help="such as utf-8 or cp1251")

    def handle(self, *, file: Path, categories: Path | None, **options: Any) -> None:
        described = read_categories(categories) if categories else {}
        chosen = InsightSettings(described, parse_weights(options["weights"]), options["encoder"])
        with shown_progress() as progress:
            reading = read_named_files([(file, str(file))], options["encoding"])
            # They take seconds to import, which a bad file should not wait for.
            from mlcore.insights.analysis import analyse
            from mlcore.insights.scoring import score

            results = analyse(reading.calls, chosen, progress)
        if reading.warning:
            self.say(reading.warning)
        for result in results:
            sys.stdout.buffer.write(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE))
        sys.stdout.flush()
        for part, figures in score(reading.calls, results).items():
            listed = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            self.say(f"Against the file's gold labels, {part}: {listed}")
