from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.services import projects
from annotator.services.keeping import deletion


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--confirm", required=True, metavar="PROJECT", help="its name again")

    def handle(self, *, project: str, confirm: str, **_: Any) -> None:
        deletion.delete_project(projects.find(project), confirm)
        self.stdout.write(f"Deleted {project}.")
