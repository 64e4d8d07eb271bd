from collections.abc import Collection
from typing import Any, cast

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from annotator.models import Project, Role
from annotator.services import access


class SignedInAPIView(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def valid_body(self) -> Any:
        """The request's data as `serializer_class` reads it. Anything else is answered with 400."""
        serializer = self.get_serializer(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def valid_query(self, kind: type[BaseSerializer[Any]]) -> Any:
        serializer = kind(data=self.request.query_params.dict())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class ProjectAPIView(SignedInAPIView):
    """An endpoint under `projects/<slug>/`, open to the members who hold one of `roles`."""

    roles: Collection[Role] = access.MANAGERS
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = get_object_or_404(Project, slug=kwargs["slug"])
        access.require(self.user, self.project, self.roles)
