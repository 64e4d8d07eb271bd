from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.label_studio import pulling, pushing
from annotator.label_studio.server import Server
from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.models import SplitName
from annotator.services import projects


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        steps = parser.add_subparsers(dest="step", required=True)
        pull = steps.add_parser("pull", help="import the labels of a Label Studio project")
        push = steps.add_parser("push", help="send the top of the review queue as tasks")
        back = steps.add_parser("verdicts", help="store the annotations of those tasks as verdicts")
        for step in (pull, push, back):
            step.add_argument("project")
            step.add_argument("--url", help="default: TAGMEND_LABEL_STUDIO_URL")
            step.add_argument("--token", help="default, and safer: TAGMEND_LABEL_STUDIO_TOKEN")
        pull.add_argument("id", type=int, help="the number in that project's address")
        pull.add_argument("--split", choices=SplitName.values, default=SplitName.TRAIN.value)
        pull.add_argument("--text-column", default="", help="the field that holds a task's text")
        pull.add_argument("--ignore-ids", action="store_true", help="recognise tasks by their text")
        push.add_argument(
            "--count", type=int, default=200, help="how many tasks to keep waiting (default: 200)"
        )

    def handle(self, *, step: str, project: str, url: str, token: str, **options: Any) -> None:
        report: object
        with shown_progress("Waiting for Label Studio") as progress:
            server = Server(url or settings.LABEL_STUDIO_URL, token or settings.LABEL_STUDIO_TOKEN)
            if step == "pull":
                asked = {name: options[name] for name in ("split", "text_column", "ignore_ids")}
                report = pulling.pull_labels(
                    server, options["id"], project, progress=progress, **asked
                )
            elif step == "push":
                report = pushing.push(server, projects.find(project), options["count"], progress)
            else:
                report = pulling.pull_verdicts(server, projects.find(project), progress)
        self.stdout.write(str(report))
