from typing import Any

from annotator.management.base import TagmendCommand
from annotator.services.workers import LocalWorker


class Command(TagmendCommand):
    def handle(self, **_: Any) -> None:
        self.say("The worker is running. Ctrl-C stops it.")
        with LocalWorker() as worker:
            worker.supervise()
