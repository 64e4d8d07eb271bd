from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.services.keeping import backups


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `tagmend backup` wrote")
        parser.add_argument("--project", action="append", default=[], help="default: all in it")

    def handle(self, *, file: Path, project: list[str], **_: Any) -> None:
        with shown_progress() as progress:
            restored = backups.restore(file, project, progress)
        self.stdout.write(f"Restored the projects: {', '.join(restored) or 'none'}.")
