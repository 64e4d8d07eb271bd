from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

from annotator.services import access
from annotator.views.base import SignedInRequest


@login_required
def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "projects/list.html", {"projects": access.projects_of(request.user)})
