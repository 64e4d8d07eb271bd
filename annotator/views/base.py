"""What every page of a project shares: signing in, the role check, and showing refusals."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotator.models import Project, Role
from annotator.services import access
from mlcore.errors import InputError

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User


class ProjectRequest(SignedInRequest):
    project: Project
    role: Role


def way_back(request: HttpRequest) -> str:
    """The page of ours that the request came from."""
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, {request.get_host()}) else "home"


def asked_id(request: HttpRequest, name: str) -> int | None:
    """An id from the query string, if it holds one that a database can compare."""
    digits = request.GET.get(name, "")[:18]
    return int(digits) if digits.isdecimal() else None


def project_view(roles: Collection[Role]) -> Callable[[View], View]:
    """For a URL with a `slug`: check the role, and set `request.project` and `request.role`.

    An InputError is shown as a message: from a POST, on the page that the user came from.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: Any, slug: str, **arguments: Any) -> HttpResponseBase:
            request.project, request.role = access.enter(request.user, slug, roles)
            try:
                return view(request, **arguments)
            except InputError as error:
                messages.error(request, str(error))
                if request.method == "POST":
                    return redirect(way_back(request))
                return redirect("project", slug)

        return login_required(checked)

    return decorate
