from collections.abc import Collection
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from annotator.models import Project, Role
from annotator.services import access

T = TypeVar("T")

_SHARED: dict[type, BaseSerializer[Any]] = {}


def shared(kind: type[BaseSerializer[Any]]) -> BaseSerializer[Any]:
    """One instance for all requests, since building its fields takes longer than a query."""
    if kind not in _SHARED:
        _SHARED[kind] = kind()
    return _SHARED[kind]


def or_404(row: T | None) -> T:
    if row is None:
        raise NotFound
    return row


class SignedInAPIView(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def valid_body(self) -> Any:
        """The request's data as `serializer_class` reads it. Anything else is answered with 400."""
        return shared(self.get_serializer_class()).run_validation(self.request.data)

    def valid_query(self, kind: type[BaseSerializer[Any]]) -> Any:
        return shared(kind).run_validation(self.request.query_params.dict())


class ProjectAPIView(SignedInAPIView):
    """An endpoint under `projects/<slug>/`, open to the members who hold one of `roles`."""

    roles: Collection[Role] = access.MANAGERS
    project: Project
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project, self.role = access.enter(self.user, kwargs["slug"], self.roles)
