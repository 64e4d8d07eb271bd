"""Projects, their settings and their members."""

from typing import Any

from rest_framework import serializers, status
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SignedInAPIView
from annotator.api.lead.base import LeadAPIView
from annotator.api.review.items import Serializer
from annotator.models import Project, Role
from annotator.services import access, members, project_settings


class ProjectSerializer(serializers.ModelSerializer[Project]):
    entity_types = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Project
        fields = ["slug", *project_settings.FIELDS]


class SettingsSerializer(ProjectSerializer):
    slug = serializers.SlugField(read_only=True)

    class Meta(ProjectSerializer.Meta):
        extra_kwargs = {"name": {"required": False}}


class MemberSerializer(Serializer):
    name = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(Role.choices)
    password = serializers.CharField(
        read_only=True, help_text="Only in the answer that creates the user."
    )


class ProjectsView(ListModelMixin, SignedInAPIView):
    """The caller's projects. Whoever creates one becomes its lead."""

    serializer_class = ProjectSerializer

    def get_queryset(self) -> Any:
        return access.projects_of(self.user).order_by("slug")

    def get(self, request: Request) -> Response:
        return self.list(request)

    def post(self, request: Request) -> Response:
        project_settings.require_creator(self.user)
        asked = self.valid_body()
        project = project_settings.create(self.user, **asked)
        return Response(self.get_serializer(project).data, status.HTTP_201_CREATED)


class SettingsView(LeadAPIView):
    """A project's settings. An entity type that is in use cannot be removed."""

    roles = access.EVERYONE
    serializer_class = SettingsSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show(self.project)

    def patch(self, request: Request, slug: str) -> Response:
        project_settings.update(self.project, **self.valid_body())
        return self.show(self.project)


class MembersView(LeadAPIView):
    """List the members, add one or change a role. A project keeps a lead."""

    roles = access.LEADS
    serializer_class = MemberSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show_page(members.of(self.project))

    def post(self, request: Request, slug: str) -> Response:
        asked = self.valid_body()
        password = members.set_role(self.project, asked["name"], Role(asked["role"]))
        if password is None:
            return self.show(asked)
        return self.show(asked | {"password": password}, status.HTTP_201_CREATED)


class MemberView(LeadAPIView):
    """Remove a member. Their account and their verdicts stay."""

    serializer_class = MemberSerializer

    def delete(self, request: Request, slug: str, name: str) -> Response:
        members.remove(self.project, name)
        return Response(status=status.HTTP_204_NO_CONTENT)
