"""The list of projects, and setting one up."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from annotator.models import Membership, Project, Split, SplitName
from annotator.models.projects import MAX_SLUG_LENGTH
from annotator.services import access, project_settings
from annotator.views.base import ProjectRequest, SignedInRequest, project_view
from annotator.views.paging import page_of
from mlcore.errors import InputError


class SettingsForm(forms.ModelForm[Project]):
    """It only checks values. The service stores them."""

    entity_types = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One on each line, in the order of their keys. An upload adds its own types.",
    )

    class Meta:
        model = Project
        fields = project_settings.FIELDS
        labels = {"round_percent": "Round size, %", "second_opinion_percent": "Second opinions, %"}
        help_texts = {"guidelines": "Plain text. Annotators have it one key away at the desk."}

    def __init__(self, data: Any, project: Project) -> None:
        initial = forms.model_to_dict(project) | {"entity_types": "\n".join(project.entity_types)}
        super().__init__(data, initial=initial)
        self.known_types = project.entity_types

    def clean_entity_types(self) -> list[str]:
        """People also type "PER, ORG". A known type may have a comma of its own."""
        names: list[str] = []
        for line in map(str.strip, self.cleaned_data["entity_types"].splitlines()):
            names += [line] if line in self.known_types else re.split(r"[,;\t]", line)
        return [name.strip() for name in names if name.strip()]

    def clean_guidelines(self) -> str:
        return str(self.cleaned_data["guidelines"]).replace("\r\n", "\n")


class NewProjectForm(forms.ModelForm[Project]):
    """Everything else has a default, or comes with the first file."""

    class Meta:
        model = Project
        fields = ["name", "slug"]
        labels = {"slug": "Short name (optional)"}
        help_texts = {"slug": "For addresses and commands. Left empty, it is made from the name."}
        widgets = {"name": forms.TextInput({"autofocus": True})}
        error_messages = {"slug": {"unique": "Another project has this short name. Give another."}}

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["slug"].required = False

    def clean_slug(self) -> str:
        name = self.cleaned_data.get("name", "")
        slug: str = self.cleaned_data["slug"] or slugify(name)[:MAX_SLUG_LENGTH]
        if name and not slug:
            raise forms.ValidationError("Give a short name of Latin letters, digits and hyphens.")
        return slug


@login_required
def home(request: SignedInRequest) -> HttpResponse:
    user = request.user
    role = Membership.objects.filter(project=OuterRef("pk"), user=user).values("role")
    sizes = {
        f"{name}_size": Subquery(
            Split.objects.filter(project=OuterRef("pk"), name=name).values("size")
        )
        for name in (SplitName.TRAIN.value, SplitName.TEST.value)
    }
    projects = access.projects_of(user).annotate(role=Subquery(role), **sizes)
    context = {
        "page": page_of(request, projects.order_by("name", "pk")),
        "may_create": project_settings.may_create(user),
        "may_administer": access.holds_anywhere(user, access.MANAGERS),
    }
    return render(request, "projects/list.html", context)


@login_required
def create(request: SignedInRequest) -> HttpResponse:
    project_settings.require_creator(request.user)
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        try:
            project = project_settings.create(request.user, **form.cleaned_data)
        except InputError as error:
            form.add_error("slug", str(error))
        else:
            return redirect("project", project.slug)
    return render(request, "projects/new.html", {"form": form})


@project_view(access.LEADS)
def settings(request: ProjectRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, request.project)
    if form.is_valid():
        try:
            project_settings.update(request.project, **form.cleaned_data)
        except InputError as error:
            form.add_error("entity_types", str(error))
        else:
            messages.success(request, "The settings are saved.")
            return redirect("settings", request.project.slug)
    return render(request, "projects/settings.html", {"form": form})
