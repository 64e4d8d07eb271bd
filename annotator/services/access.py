"""Who may do what. Every page and endpoint reaches a project through here."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from annotator.models import Membership, Project, Role

EVERYONE = frozenset(Role)
# They may read all the data, import and export it, and launch jobs.
MANAGERS = frozenset({Role.ENGINEER, Role.LEAD})
# They also decide on members, settings, labels outside a queue, and the model in use.
LEADS = frozenset({Role.LEAD})


def projects_of(user: User, roles: Collection[Role] = EVERYONE) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role__in=roles)


def holds_anywhere(user: User, roles: Collection[Role]) -> bool:
    return user.is_superuser or projects_of(user, roles).exists()


def require(user: User, project: Project, roles: Collection[Role]) -> Role:
    """The user's role. To a stranger, the project does not exist."""
    if user.is_superuser:
        return Role.LEAD
    memberships = Membership.objects.filter(project=project, user=user)
    role = memberships.values_list("role", flat=True).first()
    if role is None:
        raise Http404("No Project matches the given query.")
    if role not in roles:
        raise PermissionDenied(f"This needs the role {' or '.join(sorted(roles))}.")
    return Role(role)
