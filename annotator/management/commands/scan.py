from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand, add_options
from annotator.management.waiting import wait_for
from annotator.models import Queue
from annotator.services import projects, ranking, scans
from annotator.services.options import ScanOptions


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        add_options(parser, ScanOptions)

    def handle(self, *, project: str, **options: Any) -> None:
        scan = scans.launch(projects.find(project), **ScanOptions(options, any_model=True).chosen())
        wait_for(scan.jobs.all())
        queue = Queue.objects.get(scan=scan)
        ranking.catch_up(queue)
        self.stdout.write(
            f"Scan {scan.pk}: {queue.remaining:,} utterances are queued, likeliest error first."
        )
