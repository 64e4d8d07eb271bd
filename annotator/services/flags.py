"""What annotators have flagged for the lead."""

from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Flag, Project


def of(project: Project, *, resolved: bool = False) -> QuerySet[Flag]:
    """The newest first."""
    flags = project.flags.filter(resolved_at__isnull=not resolved)
    return flags.select_related("author", "utterance").order_by("-pk")


def resolve(flag: Flag) -> None:
    flag.resolved_at = timezone.now()
    flag.save(update_fields=["resolved_at"])
