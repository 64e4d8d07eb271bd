from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotator.admin.base import BY_PROJECT, WorkAdmin
from annotator.models import Job
from annotator.services import jobs
from annotator.templatetags import duration, percent


class JobAdmin(WorkAdmin):
    list_display = ["title", "project", "state", "done", "time_left", "error", "created_at"]
    list_filter = ["state", BY_PROJECT]
    list_select_related = ["project"]
    actions = ["cancel", "retry"]

    def jobs_of(self, row: Job) -> QuerySet[Job]:
        return jobs.group_of(row)

    def done(self, job: Job) -> str:
        return percent(job.progress, 0)

    def time_left(self, job: Job) -> str:
        return duration(job.seconds_left)

    @admin.action(description="Cancel the selected jobs")
    def cancel(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        self.message_user(request, f"Jobs cancelled: {sum(map(jobs.cancel, selected))}.")

    @admin.action(description="Retry the selected jobs")
    def retry(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        self.message_user(request, f"Jobs queued again: {sum(map(jobs.retry, selected))}.")
