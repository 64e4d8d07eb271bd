from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from annotator.admin.base import ProjectScopedAdmin
from annotator.models import Project


class ProjectAdmin(ProjectScopedAdmin):
    project_lookup = "pk"
    list_display = ["name", "slug", "entity_types", "go_to"]
    fields = ["name", "slug", "entity_types", "round_percent", "created_at", "go_to"]
    readonly_fields = ["go_to"]

    def go_to(self, project: Project) -> SafeString:
        links = [
            (f"{reverse('admin:annotator_scan_add')}?project={project.pk}", "Scan"),
            (f"{reverse('admin:annotator_trainedmodel_add')}?project={project.pk}", "Train"),
            (f"{reverse('admin:annotator_analysisjob_add')}?project={project.pk}", "Analyse calls"),
            (reverse("project", args=[project.slug]), "Dashboard"),
        ]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)
