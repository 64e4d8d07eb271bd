from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.services import projects
from annotator.services.keeping import erasure


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("call", help="the call's name, as its file gave it")

    def handle(self, *, project: str, call: str, **_: Any) -> None:
        with shown_progress("Erasing the call"):
            report = erasure.erase_call(projects.find(project), call, author=None)
        self.stdout.write(report)
