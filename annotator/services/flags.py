"""What annotators have flagged for the lead."""

from django.db.models import QuerySet

from annotator.models import Flag, Project


def of(project: Project, *, resolved: bool = False) -> QuerySet[Flag]:
    """The newest first."""
    flags = project.flags.filter(resolved_at__isnull=not resolved)
    return flags.select_related("author", "utterance").order_by("-pk")
