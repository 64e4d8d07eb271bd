"""A project's tabs, and the sections within them."""

from typing import NamedTuple

from django.urls import reverse

from annotator.models import Role
from annotator.services.access import EVERYONE, LEADS, MANAGERS

# For each tab, the name of its URL, its title and who sees it.
_TABS = [
    ("project", "Dashboard", MANAGERS),
    ("review", "Review", EVERYONE),
    ("progress", "Progress", MANAGERS),
    ("browse", "Browse", MANAGERS),
    ("calls", "Calls", EVERYONE),
    ("models", "Models", MANAGERS),
    ("files", "Files", MANAGERS),
    ("settings", "Settings", LEADS),
]
_SECTIONS = {
    "Progress": {
        "progress": "When to stop",
        "changes": "Changes",
        "reviewers": "Reviewers",
        "original-annotators": "Original annotators",
    },
    "Browse": {"browse": "Utterances", "phrases": "Inconsistent phrases", "flags": "Flags"},
    "Settings": {"settings": "Project", "members": "Members", "data": "Data"},
}


class Menu(NamedTuple):
    # Addresses by title.
    links: dict[str, str]
    current: str


def tabs(slug: str, role: Role, path: str) -> Menu:
    return _menu({name: title for name, title, roles in _TABS if role in roles}, slug, path)


def sections(slug: str, tab: str, path: str) -> Menu:
    return _menu(_SECTIONS[tab], slug, path)


def _menu(titles: dict[str, str], slug: str, path: str) -> Menu:
    """The first link may lie above all the others, so the last one that fits is the open one."""
    links = {title: reverse(name, args=[slug]) for name, title in titles.items()}
    fitting = (title for title in reversed(links) if path.startswith(links[title]))
    return Menu(links, next(fitting, ""))
