"""How often the original annotators of the training split were wrong, where its files name them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from annotator.models import Project, SplitName, Status, Utterance
from annotator.services.progress import audits, samples
from mlcore.review.estimates import estimate_wrong

_NAMED = ~Q(annotator="")


class Tally(NamedTuple):
    reviewed: int = 0
    wrong: int = 0


@dataclass(frozen=True)
class Source:
    """An original annotator."""

    name: str
    utterances: int
    # Read or bulk fixed. The ranked queue chose most of these because they looked wrong.
    so_far: Tally
    # The part that was reviewed before the audit's draw, and the audit's sample of the rest.
    before_audit: Tally
    in_audit: Tally

    @property
    def known_rate(self) -> float:
        """The true rate is at least this."""
        return self.so_far.wrong / self.utterances

    @cached_property
    def estimate(self) -> dict[str, float] | None:
        """The error rate and its 95% interval, free of the ranked queue's bias."""
        if not self.in_audit.reviewed:
            return None
        rest = estimate_wrong(
            population=self.utterances - self.before_audit.reviewed,
            sample=self.in_audit.reviewed,
            found=self.in_audit.wrong,
        )
        least = self.so_far.wrong
        most = least + self.utterances - self.so_far.reviewed
        return {
            name: min(max(self.before_audit.wrong + count, least), most) / self.utterances
            for name, count in rest._asdict().items()
        }


def measure(project: Project) -> list[Source]:
    """The highest known error rate first."""
    split = project.splits.get(name=SplitName.TRAIN)
    totals = (
        samples.labelled(split).filter(_NAMED).values_list("annotator").annotate(all=Count("*"))
    )
    before = in_audit = defaultdict[str, Tally](Tally)
    status = audits.newest(project)
    if status and status.is_complete:
        drawn = audits.as_drawn(status.audit, "status")
        before = _tally(split.settled.alias(drawn=drawn).exclude(drawn=Status.UNREVIEWED))
        sample = audits.sample_of(status.audit)
        in_audit = _tally(sample.alias(drawn=drawn).filter(drawn=Status.UNREVIEWED))
    so_far = _tally(split.settled)
    sources = (
        Source(name, total, so_far[name], before[name], in_audit[name]) for name, total in totals
    )
    return sorted(sources, key=lambda source: (-source.known_rate, source.name))


def _tally(reviewed: QuerySet[Utterance]) -> defaultdict[str, Tally]:
    wrong = Count("pk", filter=~Q(status=Status.CONFIRMED))
    rows = reviewed.filter(_NAMED).values_list("annotator").annotate(all=Count("*"), wrong=wrong)
    return defaultdict(Tally, {name: Tally(*counts) for name, *counts in rows})
