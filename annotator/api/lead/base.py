from typing import Any

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectAPIView
from annotator.services import access


class LeadAPIView(ProjectAPIView):
    """Engineers and leads may read. Only leads may write."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method not in SAFE_METHODS:
            self.roles = access.LEADS
        super().initial(request, *args, **kwargs)

    def show(self, instance: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)

    def show_page(self, rows: Any) -> Response:
        page = self.get_serializer(self.paginate_queryset(rows), many=True)
        return self.get_paginated_response(page.data)
