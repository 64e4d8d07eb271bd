"""The audit: a random sample of the unread training utterances, and what it says of the rest."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Case, Count, OuterRef, QuerySet, Subquery, When

from annotator.models import Audit, Project, Queue, Revision, SplitName, Status, Utterance
from annotator.services import labels, snapshots
from annotator.services.progress import samples
from mlcore.errors import InputError
from mlcore.review.estimates import Estimate, estimate_wrong, still_wrong

DEFAULT_SIZE = 400
MAX_SIZE = 5000


@dataclass(frozen=True)
class Finding:
    """What a complete audit says."""

    # Wrong in the sample, and so among the unread utterances at the draw.
    found: int
    at_draw: Estimate
    # What has become of those utterances since, the audit's own verdicts included.
    mended: int
    partly_mended: int
    unread: int
    remaining: Estimate

    @property
    def is_overtaken(self) -> bool:
        """Review has mended more than the estimate, so "none left" would be wishful."""
        return self.unread > 0 and self.mended + self.partly_mended > self.at_draw.value

    @property
    def rate(self) -> float:
        """The hit rate to expect from reading the rest in random order."""
        return self.remaining.value / self.unread if self.unread else 0.0


@dataclass(frozen=True)
class AuditStatus:
    audit: Audit
    judged: int
    # An import or a hold-out has changed the split, so the sample no longer stands for it.
    is_outdated: bool

    @property
    def is_running(self) -> bool:
        return self.judged < self.audit.size and not self.is_outdated

    @property
    def is_complete(self) -> bool:
        return self.judged == self.audit.size and not self.is_outdated

    @cached_property
    def finding(self) -> Finding | None:
        """None until it is complete: stopping at a pleasing moment would bias the estimate."""
        return _find(self.audit) if self.is_complete else None


def newest(project: Project) -> AuditStatus | None:
    audits = Audit.objects.filter(queue__project=project).select_related("queue__split")
    audit = audits.order_by("pk").last()
    if audit is None:
        return None
    return AuditStatus(audit, audit.queue.items.filter(is_open=False).count(), _is_outdated(audit))


def start(project: Project, size: int) -> None:
    """Draw `size` utterances, or all the unread ones if they are fewer."""
    with labels.locked(project):
        earlier = newest(project)
        if earlier and earlier.is_running:
            raise InputError("An audit is under way. Finish or discard it first.")
        if earlier and earlier.is_outdated:
            _withdraw(earlier.audit)
        split = project.splits.get(name=SplitName.TRAIN)
        sample, population = samples.draw(split, size)
        if not population:
            raise InputError("The training split has no labelled utterance that is still unread.")
        queue = project.queues.create(split=split, kind=Queue.Kind.AUDIT)
        samples.add_in_random_order(
            queue, Utterance.objects.filter(split=split, position__in=sample)
        )
        Audit.objects.create(
            queue=queue,
            number=project.version,
            split_size=split.size,
            population=population,
            size=len(sample),
        )


def discard(project: Project) -> None:
    """Only before its result is known, so that nobody can keep the luckiest of several."""
    with labels.locked(project):
        status = newest(project)
        if status is None or status.is_complete:
            raise InputError("No audit is under way.")
        _withdraw(status.audit)


def sample_of(audit: Audit) -> QuerySet[Utterance]:
    return Utterance.objects.filter(review_items__queue=audit.queue)


def as_drawn(audit: Audit, field: str | Case) -> Subquery:
    """For a query of utterances: this field of the revision that was current at the draw."""
    earlier = Revision.objects.filter(utterance=OuterRef("pk"), change__number__lte=audit.number)
    return Subquery(earlier.order_by("-change__number").values_list(field)[:1])


def _find(audit: Audit) -> Finding:
    touched = audit.queue.split.settled.filter(change__number__gt=audit.number)
    read, mended, partly_mended = _count_since_draw(audit, touched)
    _, found, _ = _count_since_draw(audit, sample_of(audit))
    at_draw = estimate_wrong(population=audit.population, sample=audit.size, found=found)
    unread = audit.population - read
    remaining = still_wrong(at_draw, mended=mended, partly_mended=partly_mended, unread=unread)
    return Finding(found, at_draw, mended, partly_mended, unread, remaining)


def _count_since_draw(audit: Audit, utterances: QuerySet[Utterance]) -> tuple[int, int, int]:
    """How many of the audit's population are now read, read and changed, and changed unread."""
    # Unreviewed labels are the original ones, so the status tells whether they have changed.
    # Only a bulk fix before the draw needs the labels themselves compared.
    if_labelled = Case(When(spans__isnull=False, then="status"))
    rows = utterances.annotate(drawn=as_drawn(audit, if_labelled))
    groups = list(rows.values_list("drawn", "status").annotate(Count("pk")))
    now = Counter({status: count for drawn, status, count in groups if drawn == Status.UNREVIEWED})
    was_bulk_fixed = rows.filter(drawn=Status.BULK_FIXED)
    if not any(drawn == Status.BULK_FIXED for drawn, _, _ in groups):
        was_bulk_fixed = rows.none()
    read = mended = partly_mended = 0
    for status, spans, drawn_spans in was_bulk_fixed.values_list(
        "status", "spans", as_drawn(audit, "spans")
    ):
        is_read = status not in samples.UNREAD
        read += is_read
        mended += is_read and spans != drawn_spans
        partly_mended += not is_read and spans != drawn_spans
    return (
        read + now[Status.CONFIRMED] + now[Status.CORRECTED],
        mended + now[Status.CORRECTED],
        partly_mended + now[Status.BULK_FIXED],
    )


def _is_outdated(audit: Audit) -> bool:
    split = audit.queue.split
    has_import = snapshots.imports_into(split).filter(number__gt=audit.number).exists()
    return has_import or split.size != audit.split_size


def _withdraw(audit: Audit) -> None:
    """The verdicts given so far stay."""
    audit.queue.items.update(is_open=False)
    audit.delete()
