"""Finding utterances, and the phrases that are labelled in more than one way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import (
    BooleanField,
    Count,
    Exists,
    F,
    Func,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Value,
)
from django.shortcuts import get_object_or_404

from annotator.models import Mention, Project, Split, SplitName, Status, Utterance
from annotator.services.labels import phrase_key

MAX_QUERY_LENGTH = 200
_TURNS_EACH_SIDE = 3


class Phrase(NamedTuple):
    phrase: str
    # Mentions by type, the most usual first.
    types: dict[str, int]

    @property
    def odd_ones(self) -> int:
        """The mentions that do not have the most usual type."""
        return sum(self.types.values()) - max(self.types.values())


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
    text and is no span.
    """
    rows = split.utterances.order_by("position")
    if text:
        rows = rows.filter(_contains(text))
    if status:
        rows = (rows if status == Status.UNREVIEWED else rows & split.settled).filter(status=status)
    mentions = Mention.objects.filter(split=split)
    if entity and unmarked:
        marked = mentions.filter(phrase=phrase_key(entity)).values("utterance")
        rows = rows.filter(_contains(entity)).filter(text__iregex=_as_words(entity))
        rows, entity = rows.exclude(pk__in=marked), ""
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


def inconsistent_phrases(split: Split) -> Sequence[Phrase]:
    """Phrases that have several types, those with the most odd ones first."""
    mentions = Mention.objects.filter(split=split)
    # The join that hides an unfinished import is slow, and seldom needed.
    if Utterance.objects.filter(split=split, position__gte=split.size).exists():
        mentions = mentions.filter(utterance__position__lt=split.size)
    ranges = mentions.values("phrase").alias(first=Min("label"), last=Max("label"))
    mixed = mentions.filter(phrase__in=ranges.exclude(first=F("last")).values("phrase"))
    counts = mixed.values_list("phrase", "label").annotate(count=Count("*")).order_by("-count")
    types: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for phrase, label, count in counts:
        types[phrase][label] = count
    phrases = (Phrase(*pair) for pair in types.items())
    return sorted(phrases, key=lambda found: (-found.odd_ones, found.phrase))


def _contains(text: str) -> Any:
    if text.isascii() or connection.vendor != "sqlite":
        return Q(text__icontains=text)
    # SQLite's LIKE ignores the case of ASCII letters only, so spell out both cases of each.
    pattern = "".join(map(_either_case, text))
    return Func(Value(f"*{pattern}*"), "text", function="GLOB", output_field=BooleanField())


def _either_case(character: str) -> str:
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    return f"[{''.join(forms)}]" if len(forms) > 1 or character in "*?[" else character


def _as_words(phrase: str) -> str:
    """A pattern, valid in Python and in PostgreSQL, that finds "us" but not "because"."""
    return rf"(^|[^a-z0-9]){re.escape(phrase)}($|[^a-z0-9])"
