"""Removing data: old scans' files, one call, or the whole project."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.views.decorators.http import require_POST, require_safe

from annotator.services import access
from annotator.services.keeping import deletion, erasure, pruning
from annotator.views.base import ProjectRequest, project_view


@require_safe
@project_view(access.LEADS)
def page(request: ProjectRequest) -> HttpResponse:
    return render(request, "projects/data.html")


@require_POST
@project_view(access.LEADS)
def prune(request: ProjectRequest) -> HttpResponse:
    messages.success(request, f"Freed {filesizeformat(pruning.prune(request.project))}.")
    return redirect("data", request.project.slug)


@require_POST
@project_view(access.LEADS)
def erase(request: ProjectRequest) -> HttpResponse:
    name = request.POST.get("call", "").strip()
    erasure.launch(request.project, name, request.user)
    messages.info(request, "The call is being erased, with the scans' scores. Then scan again.")
    return redirect("project", request.project.slug)


@require_POST
@project_view(access.LEADS)
def delete(request: ProjectRequest) -> HttpResponse:
    deletion.hide(request.project, request.POST.get("confirm", ""))
    messages.success(request, f"{request.project.name} is deleted.")
    return redirect("home")
