"""Requests that write to SQLite wait in line."""

import threading
from contextlib import nullcontext
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponseBase
from rest_framework.views import APIView

_turn = threading.Lock()


class OneAtATime(APIView):
    """SQLite has one writer at a time, and the others sleep for ever longer between tries.

    With several annotators at once that starves some of them. Waiting in line does not.
    """

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with _turn if connection.vendor == "sqlite" else nullcontext():
            return super().dispatch(request, *args, **kwargs)
