from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.models import Project
from annotator.services import projects
from annotator.services.keeping import deletion


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--confirm", required=True, metavar="PROJECT", help="its name again")

    def handle(self, *, project: str, confirm: str, **_: Any) -> None:
        # A deletion or a restore that was cut short leaves its project hidden.
        found = Project.with_hidden.filter(slug=project).first() or projects.find(project)
        deletion.hide(found, confirm)
        with shown_progress("Deleting") as progress:
            deletion.purge(progress)
        self.stdout.write(f"Deleted {project}.")
