"""Creating and finding projects and their splits."""

from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.models import Project, Split, SplitName
from mlcore.errors import InputError


@transaction.atomic
def create(slug: str, **fields: object) -> Project:
    project = Project(**{"slug": slug, "name": slug, **fields})
    try:
        project.full_clean()
    except ValidationError as error:
        raise InputError(f"{slug!r} cannot name a project. {error.messages[0]}") from error
    if Project.with_hidden.filter(slug=slug).exists():
        raise InputError(
            f"{slug} is being deleted or restored. If that was cut short, "
            f"`tagmend delete {slug} --confirm {slug}` removes what is left."
        )
    project.save()
    Split.objects.bulk_create(Split(project=project, name=name) for name in SplitName)
    return project


def find(slug: str) -> Project:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
        raise InputError(f"There is no project {slug!r}. Projects: {known}.")
    return project
