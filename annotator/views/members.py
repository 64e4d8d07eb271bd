from django import forms
from django.contrib import messages
from django.contrib.auth.forms import UsernameField
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.models import Role
from annotator.services import access, members
from annotator.views.base import ProjectRequest, project_view
from annotator.views.paging import page_of
from mlcore.errors import InputError


class MemberForm(forms.Form):
    name = UsernameField(label="User name", max_length=150)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)


@never_cache
@project_view(access.LEADS)
def index(request: ProjectRequest) -> HttpResponse:
    form, newcomer = MemberForm(request.POST or None), None
    if form.is_valid():
        name, role = form.cleaned_data["name"], form.cleaned_data["role"]
        try:
            password = members.set_role(request.project, name, role)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if password is None:
                messages.success(request, f"{name} now has the role {role}.")
                return _onward(request, name)
            # In this answer only. A redirect would have to keep it in a cookie or the session.
            form, newcomer = MemberForm(), {"name": name, "password": password}
    context = {
        "form": form,
        "newcomer": newcomer,
        "page": page_of(request, members.of(request.project)),
        "roles": Role.choices,
    }
    return render(request, "projects/members.html", context)


@require_POST
@project_view(access.LEADS)
def remove(request: ProjectRequest) -> HttpResponse:
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose a member to remove.")
    name = form.cleaned_data["name"]
    members.remove(request.project, name)
    messages.success(request, f"{name} is no longer a member. Their verdicts stay.")
    return _onward(request, name)


def _onward(request: ProjectRequest, changed: str) -> HttpResponse:
    """A lead who has stepped down can no longer open the members' page."""
    if changed == request.user.username:
        return redirect("home")
    return redirect("members", request.project.slug)
