"""A user's own password and API tokens."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from annotator.services import accounts
from annotator.views.base import SignedInRequest


@never_cache
@login_required
def account(request: SignedInRequest) -> HttpResponse:
    new_token = None
    if prefix := request.POST.get("revoke"):
        accounts.revoke_tokens(request.user, prefix)
    elif "create" in request.POST:
        new_token = accounts.issue_token(request.user)
    context = {"tokens": request.user.api_tokens.order_by("pk"), "new_token": new_token}
    return render(request, "registration/account.html", context)


class PasswordView(SuccessMessageMixin[PasswordChangeForm], PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other browsers are signed out."
