"""Who may do what. Every page and endpoint reaches a project through here."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from annotator.models import Membership, Project, Role
from annotator.prepared import Prepared

EVERYONE = frozenset(Role)
# They may read all the data, import and export it, and launch jobs.
MANAGERS = frozenset({Role.ENGINEER, Role.LEAD})
# They also decide on members, settings, labels outside a queue, and the model in use.
LEADS = frozenset({Role.LEAD})

_UNKNOWN = "You are in no project of this name."


def projects_of(user: User, roles: Collection[Role] = EVERYONE) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role__in=roles)


def holds_anywhere(user: User, roles: Collection[Role]) -> bool:
    return user.is_superuser or projects_of(user, roles).exists()


def enter(user: User, slug: str, roles: Collection[Role]) -> tuple[Project, Role]:
    """The project that a URL names, and the user's role in it."""
    project = _project.first(slug)
    if project is None:
        raise Http404(_UNKNOWN)
    return project, require(user, project, roles)


def require(user: User, project: Project, roles: Collection[Role]) -> Role:
    """The user's role. To a stranger, the project does not exist."""
    if user.is_superuser:
        return Role.LEAD
    membership = _membership.first(project.pk, user.pk)
    if membership is None:
        raise Http404(_UNKNOWN)
    if membership.role not in roles:
        raise PermissionDenied(f"This needs the role {' or '.join(sorted(roles))}.")
    return Role(membership.role)


@Prepared
def _project(slug: str) -> QuerySet[Project]:
    return Project.objects.filter(slug=slug)


@Prepared
def _membership(project: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user)
