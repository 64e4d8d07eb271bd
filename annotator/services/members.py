"""Changing who belongs to a project, so that it always keeps a lead."""

from django.db.models import F, QuerySet

from annotator.models import Membership, Project, Role
from annotator.services import accounts, labels
from mlcore.errors import InputError


def of(project: Project) -> QuerySet[Membership]:
    return project.memberships.annotate(name=F("user__username")).order_by("name")


def set_role(project: Project, name: str, role: Role) -> str | None:
    """Add a member or change their role. If that creates the user, return their first password."""
    with labels.locked(project):
        if role != Role.LEAD:
            _require_another_lead(project, name)
        return accounts.add_member(project, name, role)


def remove(project: Project, name: str) -> None:
    """Their account and their verdicts stay."""
    with labels.locked(project):
        _require_another_lead(project, name)
        if not project.memberships.filter(user__username=name).delete()[0]:
            raise InputError(f"{name} is not a member of this project.")


def _require_another_lead(project: Project, name: str) -> None:
    leads = project.memberships.filter(role=Role.LEAD, user__is_active=True)
    if list(leads.values_list("user__username", flat=True)) == [name]:
        raise InputError(f"{name} is this project's only lead. Make someone else a lead first.")
