"""Users, their roles and their API tokens."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from annotator.models import ApiToken, Membership, Project, Role
from annotator.prepared import Prepared
from mlcore.errors import InputError

FIRST_ADMINISTRATOR = "admin"


def create_user(name: str, *, is_superuser: bool = False) -> tuple[User, str]:
    """The new user, and a random first password."""
    password = secrets.token_urlsafe(12)
    user = User(username=name, is_superuser=is_superuser, is_staff=is_superuser)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(f"{name!r} cannot name a user. {error.messages[0]}") from error
    user.save()
    return user, password


@transaction.atomic
def add_member(project: Project, name: str, role: Role) -> str | None:
    """Give `name` this role. If that creates the user, return their first password."""
    user, password = User.objects.filter(username=name).first(), None
    if user is None:
        user, password = create_user(name)
    Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
    return password


def create_first_administrator() -> str | None:
    """Return the password, unless the installation already has an administrator."""
    if User.objects.filter(is_superuser=True) | User.objects.filter(username=FIRST_ADMINISTRATOR):
        return None
    return create_user(FIRST_ADMINISTRATOR, is_superuser=True)[1]


def find_user(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise InputError(f"There is no user {name!r}. Create one with `tagmend adduser`.")
    return user


def issue_token(user: User) -> str:
    token = secrets.token_hex(24)
    ApiToken.objects.create(user=user, digest=_digest(token), prefix=token[:8])
    return token


def revoke_tokens(user: User, prefix: str = "") -> int:
    """Those that start with `prefix`, or with a whole token. Without one, all of them."""
    return user.api_tokens.filter(prefix__startswith=prefix[:8]).delete()[0]


def user_of_token(token: str) -> User | None:
    return _owner.first(_digest(token))


@Prepared
def _owner(digest: str) -> QuerySet[User]:
    return User.objects.filter(api_tokens__digest=digest, is_active=True)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
