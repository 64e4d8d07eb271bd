from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.services.keeping import backups


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the ZIP file to write")
        parser.add_argument("--project", action="append", default=[], help="default: all of them")

    def handle(self, *, file: Path, project: list[str], **_: Any) -> None:
        with shown_progress() as progress:
            slugs = backups.back_up(file, project, progress)
        self.stdout.write(f"Wrote {file}, with the projects: {', '.join(slugs) or 'none'}.")
