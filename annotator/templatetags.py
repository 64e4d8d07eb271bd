"""Filters and tags that every template has."""

from collections.abc import Sequence
from typing import Any

from django import template

from annotator import navigation
from mlcore.corpus.spans import Span

register = template.Library()

# The stylesheet has this many colours for entity types, as classes type-0, type-1 and so on.
_TYPE_COLOURS = 8


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None else f"{100 * share:.{digits}f}%"


@register.filter
def points(share: float) -> str:
    """A score from 0 to 1 as it is usually quoted, from 0 to 100."""
    return f"{100 * share:.1f}"


@register.filter
def signed_points(difference: float) -> str:
    return f"{100 * difference:+z.1f}".replace("-", "−")


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@register.inclusion_tag("parts/labelled.html")
def labelled(text: str, spans: Sequence[Span] | None, types: Sequence[str]) -> dict[str, Any]:
    """An utterance with its spans marked, each followed by the name of its type."""
    pieces, position = [], 0
    for start, end, label in spans or ():
        colour = types.index(label) % _TYPE_COLOURS if label in types else 0
        pieces += [(text[position:start], "", 0), (text[start:end], label, colour)]
        position = end
    return {"pieces": [*pieces, (text[position:], "", 0)]}


register.simple_tag(navigation.tabs)
register.simple_tag(navigation.sections)
