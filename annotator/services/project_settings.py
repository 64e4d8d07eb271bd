"""Setting a project up, and changing its settings."""

from collections.abc import Collection, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotator.models import Membership, Mention, Project, Revision, Role, Utterance
from annotator.models.corpus import SETTLED
from annotator.services import access, labels, projects
from mlcore.corpus.limits import MAX_TYPE_CHARACTERS, MAX_TYPES
from mlcore.errors import InputError

FIELDS = ["name", "entity_types", "guidelines", "round_percent", "second_opinion_percent"]


def may_create(user: User) -> bool:
    return access.holds_anywhere(user, access.LEADS)


def require_creator(user: User) -> None:
    if not may_create(user):
        raise PermissionDenied("Only a lead or an administrator can create a project.")


@transaction.atomic
def create(lead: User, slug: str, **settings: Any) -> Project:
    project = projects.create(slug)
    Membership.objects.create(project=project, user=lead, role=Role.LEAD)
    update(project, **settings)
    return project


def update(project: Project, **settings: Any) -> None:
    """Store any of `FIELDS`. A form or a serializer has checked each value's kind and range."""
    with labels.locked(project):
        if "entity_types" in settings:
            settings["entity_types"] = _checked_types(project, settings["entity_types"])
        for field, value in settings.items():
            setattr(project, field, value)
        project.save(update_fields=settings)


def _checked_types(project: Project, names: Sequence[str]) -> list[str]:
    types = list(dict.fromkeys(names))
    added = [name for name in types if name not in project.entity_types]
    if added and len(types) > MAX_TYPES:
        raise InputError(f"A project can have at most {MAX_TYPES} entity types.")
    for name in added:
        if len(name) > MAX_TYPE_CHARACTERS or not name.isprintable():
            raise InputError(
                f"A type's name is one line of at most {MAX_TYPE_CHARACTERS} characters."
            )
        if sum(other.casefold() == name.casefold() for other in types) > 1:
            raise InputError(f"{name} differs from another type only in its capitals.")
    if in_use := _in_use(project, set(project.entity_types) - set(types)):
        raise InputError(
            f"Labels in this project, or their history, use {', '.join(sorted(in_use))}. "
            "A type that is in use cannot be removed or renamed."
        )
    return types


def _in_use(project: Project, types: Collection[str]) -> set[str]:
    """Earlier labels count too: an undo brings them back, and the "before" model trains on them."""
    splits = project.splits.all()
    mentions = Mention.objects.filter(split__in=splits)
    used = {name for name in types if mentions.filter(label=name).exists()}
    if used or not types:
        return used
    revisions = Revision.objects.filter(
        utterance__in=Utterance.objects.filter(SETTLED, split__in=splits)
    )
    earlier = revisions.values_list("spans", flat=True).iterator()
    return {span.label for spans in earlier for span in spans or ()}.intersection(types)
