from typing import Any

from django.http import HttpRequest

from annotator.admin.base import LaunchAdmin
from annotator.models import Project, Queue, Scan
from annotator.services import scans
from annotator.services.options import QueueOptions, ScanOptions


class ScanAdmin(LaunchAdmin):
    list_display = ["__str__", "project", "method", "folds", "status", "created_at"]
    options_form = ScanOptions
    launch_title = "Launch a scan"
    work_template = "admin/scan.html"

    def launch(self, project: Project, **options: Any) -> Scan:
        return scans.launch(project, **options)

    def details(self, request: HttpRequest, row: Scan) -> dict[str, Any]:
        return {
            "thresholds": scans.THRESHOLDS,
            "sizes": list(scans.queue_sizes(row).items()),
            "queue": Queue.objects.filter(scan=row).first(),
            "form": QueueOptions(initial={"types": row.types, "threshold": row.threshold}),
        }

    def act(self, request: HttpRequest, row: Scan) -> None:
        if "narrow" in request.POST:
            scans.narrow(row, **QueueOptions(request.POST).chosen())
        else:
            super().act(request, row)
