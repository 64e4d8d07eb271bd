from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.services import accounts


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--revoke",
            nargs="?",
            const="",
            metavar="START",
            help="revoke the tokens that start like this, or all of the user's",
        )

    def handle(self, *, name: str, revoke: str | None, **_: Any) -> None:
        user = accounts.find_user(name)
        if revoke is None:
            self.stdout.write(accounts.issue_token(user))
        else:
            self.stdout.write(f"Tokens revoked: {accounts.revoke_tokens(user, revoke)}")
