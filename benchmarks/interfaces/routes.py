"""The addresses that Tagmend has, read from its URLconf."""

import re

from django.urls import get_resolver, resolve

# Django adds these to every admin. Tagmend's has no use for them, or redirects from them.
_ADMIN_PLUMBING = re.compile(
    r"admin/(logout|password_change|autocomplete|jsi18n|r/|\^|\(|.*>/((history|delete|password)/)?$)"
    r"|admin/annotator/(job|project)/add/"
)
_METHODS = ("get", "post", "put", "patch", "delete")


def routes():
    """Each route's methods. A page does not declare its methods, and has None."""
    return {
        route: _methods(view) if route.startswith("api/v1/") else None
        for route, view in _walk(get_resolver().url_patterns)
        if not _ADMIN_PLUMBING.match(route)
    }


def without_a_case(requested):
    """`requested` holds pairs of method and path."""
    seen = {(method, resolve(path).route) for method, path in requested}
    visited = {route for _, route in seen}
    for route, methods in routes().items():
        if methods is None and route not in visited:
            yield f"/{route}"
        yield from (f"{method} /{route}" for method in methods or () if (method, route) not in seen)


def _walk(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from _walk(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


def _methods(view):
    return [method.upper() for method in _METHODS if hasattr(view.cls, method)]
