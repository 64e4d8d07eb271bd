from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.services import accounts


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(accounts.issue_token(accounts.find_user(name)))
