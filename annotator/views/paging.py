from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    """The page that the query string asks for, or the nearest one. `parts/pager.html` links it."""
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
