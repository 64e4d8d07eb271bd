from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.services import projects
from annotator.services.keeping import pruning


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")

    def handle(self, *, project: str, **_: Any) -> None:
        with shown_progress("Removing files"):
            freed = pruning.prune(projects.find(project))
        self.stdout.write(f"Freed {filesizeformat(freed)}.")
