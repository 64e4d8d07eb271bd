from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.files import add_file_options, file_options
from annotator.management.progress import shown_progress
from annotator.models import SplitName
from annotator.services.importing import import_utterances
from mlcore.corpus.formats import read_utterances


class Command(TagmendCommand):
    help = "Add a file of utterances to a project, which is created if needed. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", type=Path)
        parser.add_argument("--split", choices=SplitName.values, default=SplitName.TRAIN.value)
        parser.add_argument("--dry-run", action="store_true", help="check, and store nothing")
        parser.add_argument(
            "--ignore-ids",
            action="store_true",
            help="recognise known utterances by text, not by id",
        )
        add_file_options(parser)

    def handle(self, *, project: str, file: Path, split: str, **options: Any) -> None:
        with shown_progress() as progress:
            report = import_utterances(
                project,
                read_utterances(file, file_options(options)),
                split,
                dry_run=options["dry_run"],
                ignore_ids=options["ignore_ids"],
                progress=progress,
            )
        self.stdout.write(str(report))
