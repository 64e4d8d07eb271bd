from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.models import Role
from annotator.services import accounts, projects


class Command(TagmendCommand):
    help = "Give a user a role in a project. A new user is created, and their password printed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--project", required=True)
        parser.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR)

    def handle(self, *, name: str, project: str, role: str, **_: Any) -> None:
        password = accounts.add_member(projects.find(project), name, Role(role))
        whose = "Their first password:" if password else "Their password stays as it is."
        self.say(f"{name} has the role {role} in {project}. {whose}")
        if password:
            self.stdout.write(password)
