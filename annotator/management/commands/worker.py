from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.services import workers
from mlcore.errors import InputError


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--check", action="store_true", help="only say whether a worker is alive on this host"
        )

    def handle(self, *, check: bool, **_: Any) -> None:
        if not check:
            self.say("The worker is running. Ctrl-C stops it.")
            with workers.LocalWorker() as worker:
                worker.supervise()
        elif not workers.any_alive(on_this_host=True):
            raise InputError("No worker is alive on this host.")
