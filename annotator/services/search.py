"""Finding utterances."""

import re

from django.db import connection
from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet, Value
from django.shortcuts import get_object_or_404

from annotator.models import Mention, Project, Split, SplitName, Status, Utterance
from annotator.services.labels import phrase_key

MAX_QUERY_LENGTH = 200
_TURNS_EACH_SIDE = 3


def split_of(project: Project, name: str = "") -> Split:
    """Without a name, the first split that holds anything."""
    splits = sorted(project.splits.all(), key=lambda split: SplitName.values.index(split.name))
    return next((s for s in splits if (s.name == name if name else s.size)), splits[0])


def utterances(
    split: Split,
    *,
    text: str = "",
    entity: str = "",
    type: str = "",
    status: str = "",
    unmarked: bool = False,
) -> QuerySet[Utterance]:
    """The utterances that meet every condition given, in the split's order.

    `entity` is the whole phrase of a span. With `unmarked`, it is a phrase that stands in the
    text outside the spans.
    """
    rows = split.utterances.order_by("position")
    if text:
        rows = rows.filter(_contains(text))
    if status:
        rows = (rows if status == Status.UNREVIEWED else rows & split.settled).filter(status=status)
    mentions = Mention.objects.filter(split=split)
    if entity and unmarked:
        rows, entity = rows.filter(_contains(entity)).filter(_stands_unmarked(entity)), ""
    typed = {"label": type} if type else {}
    if entity:
        named = mentions.filter(phrase=phrase_key(entity), **typed)
        return rows.filter(pk__in=named.values("utterance"))
    # A type is common, so this fills a page long before a list of its mentions would be made.
    return (
        rows.filter(Exists(Mention.objects.filter(utterance=OuterRef("pk"), **typed)))
        if type
        else rows
    )


def find(project: Project, pk: int) -> Utterance:
    rows = Utterance.objects.filter(split__project=project, position__lt=F("split__size"))
    return get_object_or_404(rows.select_related("split", "document"), pk=pk)


def with_neighbours(utterance: Utterance) -> list[Utterance]:
    """The utterance among the nearest turns of its call."""
    if utterance.document_id is None:
        return [utterance]
    # By the call alone: a condition on the split would make SQLite walk the whole split.
    call = Utterance.objects.filter(document=utterance.document_id).order_by("position")
    before = call.filter(position__lt=utterance.position).reverse()[:_TURNS_EACH_SIDE]
    after = call.filter(position__gt=utterance.position, position__lt=utterance.split.size)
    return [*list(before)[::-1], utterance, *after[:_TURNS_EACH_SIDE]]


def _contains(text: str) -> Q:
    if text.isascii() or connection.vendor != "sqlite":
        return Q(text__icontains=text)
    # SQLite's LIKE ignores the case of ASCII letters only, so spell out both cases of each.
    pattern = "".join(map(_either_case, text))
    matches = Func(Value(f"*{pattern}*"), "text", function="GLOB", output_field=BooleanField())
    # LIKE is several times quicker, so it rules most rows out first.
    return Q(text__icontains=max(re.split(r"[^ -~]", text), key=len)) & Q(matches)


def _either_case(character: str) -> str:
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    return f"[{''.join(forms)}]" if len(forms) > 1 or character in "*?[" else character


def _stands_unmarked(phrase: str) -> Q:
    """Capitals count if it has any. Where it stands twice, one of the two may lack its label."""
    matches = "text__iregex" if phrase == phrase.lower() else "text__regex"
    once = _as_words(phrase)
    spans = Mention.objects.filter(utterance=OuterRef("pk"))
    marked = Exists(spans.filter(phrase__regex=_as_words(phrase_key(phrase))))
    return Q(**{matches: once}) & (~Q(marked) | Q(**{matches: rf"{once}(.|\n)*{once}"}))


def _as_words(phrase: str) -> str:
    """A pattern, valid in Python and in PostgreSQL, that finds "us" but not "because"."""
    # The phrase comes first, so that the search need not look behind every character.
    return rf"{re.escape(phrase)}(?<![a-zA-Z0-9]{re.escape(phrase)})(?![a-zA-Z0-9])"
