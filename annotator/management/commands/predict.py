import sys
from pathlib import Path
from typing import Any

import orjson
from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.services import projects, serving
from mlcore.corpus.decoding import read_lines


class Command(TagmendCommand):
    help = "Tag each line of a text file with the model in use, and print a line of JSON for it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", type=Path)
        parser.add_argument("--encoding", default="", help="if it is not recognised")

    def handle(self, *, project: str, file: Path, encoding: str, **_: Any) -> None:
        model = serving.required_model(projects.find(project))
        with shown_progress("Reading the file") as progress:
            # A first pass, so that a bad file is refused before anything is printed.
            total = sum(1 for _ in read_lines(file, encoding))
            for done, prediction in enumerate(serving.predict(model, read_lines(file, encoding))):
                sys.stdout.buffer.write(orjson.dumps(prediction.to_dict()) + b"\n")
                progress(done / total, "Tagging")
