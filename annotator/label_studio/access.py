"""Who acts for Label Studio in the store, and when."""

import re
from contextlib import AbstractContextManager
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from filelock import FileLock

from annotator.models import Project


def one_at_a_time(project: Project) -> AbstractContextManager[Any]:
    project.folder.mkdir(parents=True, exist_ok=True)
    return FileLock(project.folder / "label-studio.lock")


def stand_in(email: str = "") -> User:
    """The account that stands for a Label Studio user, or for Label Studio. It cannot sign in."""
    name = re.sub(r"[^\w.@+-]", "_", f"label-studio+{email}" if email else "label-studio")[:150]
    defaults = {"is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username=name, defaults=defaults)[0]
