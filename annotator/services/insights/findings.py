"""Reading an analysis, and rating what it found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value

from annotator.models import Analysis, Call, CallResult, Insight, Project, Rating
from annotator.models.calls import KEY_LENGTH
from annotator.services.insights import analyses
from mlcore.errors import InputError

RATED_KINDS = [Insight.Kind.CONCEPT.value, Insight.Kind.INTENT.value]
_TOP = 12


def overview(project: Project) -> dict[str, Any]:
    summary = {"calls": project.calls.count(), "analysed": 0}
    if not (analysis := analyses.finished(project).first()):
        return summary
    return summary | {
        "analysed": analysis.results.count(),
        "finished_at": analysis.finished_at,
        "top": {kind: _top(analysis, kind) for kind in Insight.Kind.values},
        "vcp": _valuable(analysis, Insight.Kind.CONCEPT),
        "vip": _valuable(analysis, Insight.Kind.INTENT),
        "scores": analysis.scores,
        "adaptation": analysis.adaptation,
    }


def _top(analysis: Analysis, kind: str) -> list[Any]:
    topics = analysis.insights.filter(kind=kind, is_main=Value(True)).values("topic")
    counted = topics.annotate(calls=Count("call"))
    return list(counted.order_by("-calls", "topic")[:_TOP])


def _valuable(analysis: Analysis, kind: str) -> dict[str, Any]:
    """The paper's VCP or VIP: the share of marks that say useful, on what this analysis found."""
    found = analysis.insights.filter(call=OuterRef("call"), kind=kind, text=OuterRef("text"))
    marks = Rating.objects.filter(Exists(found), call__project=analysis.project_id, kind=kind)
    counts = marks.aggregate(marks=Count("pk"), useful=Count("pk", filter=Q(useful=True)))
    return counts | {"share": counts["useful"] / counts["marks"] if counts["marks"] else None}


def calls_about(project: Project, kind: str = "", topic: str = "") -> QuerySet[Call]:
    calls = project.calls.defer("content").order_by("pk")
    if not topic:
        return calls
    analysis = analyses.finished(project).first()
    found = Insight.objects.filter(analysis=analysis, kind=kind, topic=topic.replace("\0", ""))
    return calls.filter(pk__in=found.filter(is_main=Value(True)).values("call"))


def results_of(project: Project, calls: Sequence[Call]) -> dict[int, dict[str, Any]]:
    """By call. One that came after the analysis has none."""
    results = CallResult.objects.filter(analysis=analyses.finished(project).first(), call__in=calls)
    return dict(results.values_list("call", "data"))


def next_to_mark(project: Project, after: int) -> int | None:
    """The next call with insights that nobody has marked. After the last comes the first."""
    analysis = analyses.finished(project).first()
    found = Insight.objects.filter(call=OuterRef("pk"), kind__in=RATED_KINDS)
    unmarked = project.calls.filter(Exists(found.filter(analysis=analysis)), ratings=None)
    keys = unmarked.order_by("pk").values_list("pk", flat=True)
    return keys.filter(pk__gt=after).first() or keys.filter(pk__lt=after).first()


def rate(call: Call, reviewer: User, kind: str, text: str, useful: bool | None) -> None:
    """None withdraws the mark."""
    text = text[:KEY_LENGTH]
    if not call.insights.filter(kind=kind, text=text).exists():
        raise InputError(f"The call has no such {kind}. It may have been analysed again: reload.")
    key: dict[str, Any] = {"call": call, "reviewer": reviewer, "kind": kind, "text": text}
    if useful is None:
        Rating.objects.filter(**key).delete()
    else:
        Rating.objects.update_or_create(defaults={"useful": useful}, **key)


def rows(project: Project) -> Iterator[Sequence[str]]:
    """A table of every concept, intent and category, with the number of marks of each sort."""
    yield "call", "kind", "rank", "text", "score", "group", "reasons", "useful", "noisy"
    ratings = Rating.objects.filter(call__project=project)
    marks = Counter(ratings.values_list("call", "kind", "text", "useful").iterator())
    results = CallResult.objects.filter(analysis=analyses.finished(project).first())
    for call, data in results.order_by("call").values_list("call", "data").iterator(200):
        for kind, part, field, _ in analyses.PARTS:
            for rank, item in enumerate(data[part], 1):
                signals = [f"{name} {value}" for name, value in item["signals"].items() if value]
                reasons = "; ".join(item.get("words", []) + signals)
                counts = (marks[call, kind, item[field][:KEY_LENGTH], u] for u in (True, False))
                cells = rank, item[field], item["score"], item.get("group", ""), reasons, *counts
                yield data["id"], kind, *map(str, cells)
