"""What the admin's pages share. They only read; their forms call the services."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from annotator.models import Job, Project
from annotator.services import access, jobs
from annotator.services.options import Options
from mlcore.errors import InputError

# Without "related only", the filter would name every project.
BY_PROJECT = ("project", admin.RelatedOnlyFieldListFilter)


def managed_projects(request: HttpRequest) -> QuerySet[Project]:
    return access.projects_of(cast(User, request.user), access.MANAGERS)


class TagmendAdminSite(admin.AdminSite):
    site_header = site_title = "Tagmend admin"
    index_title = "Scans, models and jobs"
    # Roles decide who gets in, and Django's own form asks for a staff flag.
    login_form = AuthenticationForm

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and access.holds_anywhere(user, access.MANAGERS)


class ProjectScopedAdmin(admin.ModelAdmin[Any]):
    """Shows the rows of the projects in which the user is an engineer or a lead."""

    project_lookup = "project"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        scope = {f"{self.project_lookup}__in": managed_projects(request)}
        return super().get_queryset(request).filter(**scope)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.has_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, template, shared | context)


class WorkAdmin(ProjectScopedAdmin):
    """A row's page shows the jobs behind it as they go, and cancels or retries them."""

    work_template = "admin/work.html"
    list_filter = [BY_PROJECT]

    def jobs_of(self, row: Any) -> QuerySet[Job]:
        return cast(QuerySet[Job], row.jobs.all())

    def details(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """More for `work_template` to show."""
        return {}

    def act(self, request: HttpRequest, row: Any) -> None:
        action = jobs.retry if "retry" in request.POST else jobs.cancel
        action(self.jobs_of(row).latest("pk"))

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        row = get_object_or_404(self.get_queryset(request), pk=object_id.isdecimal() and object_id)
        if request.method == "POST":
            try:
                self.act(request, row)
            except InputError as error:
                messages.error(request, str(error))
            return redirect(request.path)
        group = list(self.jobs_of(row).order_by("pk"))
        summary = jobs.summarise(group)
        return self.page(
            request,
            self.work_template,
            title=f"{str(row).capitalize()} of {row.project}",
            row=row,
            jobs=group,
            summary=summary,
            is_unfinished=any(job.state in Job.UNFINISHED for job in group),
            **self.details(request, row),
        )

    @admin.display(description="Progress")
    def status(self, row: Any) -> str:
        summary = jobs.summarise(row.jobs.all())
        return summary.step or summary.state.label


class LaunchAdmin(WorkAdmin):
    """Adding a row is a form of options that launches its jobs."""

    options_form: type[Options]
    launch_title: str

    def launch(self, project: Project, **options: Any) -> Model:
        raise NotImplementedError

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("project").prefetch_related("jobs")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.has_permission(request)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        form = self.options_form(request.POST or None, initial=request.GET.dict())
        form.fields["project"] = forms.ModelChoiceField(managed_projects(request), empty_label=None)
        form.order_fields(["project"])
        if form.is_valid():
            try:
                row = self.launch(**form.chosen())
            except InputError as error:
                form.add_error(None, str(error))
            else:
                return redirect(f"admin:annotator_{self.opts.model_name}_change", row.pk)
        return self.page(request, "admin/launch.html", title=self.launch_title, form=form)
