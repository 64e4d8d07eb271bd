"""Phrases that are labelled in more than one way: with several types, or only in some places.

Types are read from the index of mentions. Finding the places without a label takes a pass over all
the text, so a job counts those, and its figures lag behind the labels until it has run again.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, F, Max, Min, Q, QuerySet

from annotator.models import Job, Mention, Project, Split, Utterance
from annotator.services import jobs, labels, reshaping

KIND = "phrases"
# Of the spellings that lack a label somewhere, only the most disputed are kept.
MAX_SPELLINGS = 1000
_FILE = "unlabelled.v1.json"


class Phrase(NamedTuple):
    phrase: str
    # Mentions by type, the most usual first.
    types: dict[str, int]
    # Places without a label, by spelling.
    unlabelled: dict[str, int]

    @property
    def odd_ones(self) -> int:
        """The places that are not labelled in the most usual way."""
        counts = [*self.types.values(), sum(self.unlabelled.values())]
        return sum(counts) - max(counts)


def inconsistent(split: Split) -> list[Phrase]:
    """Those with the most odd ones first."""
    unlabelled: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for spelling, count in _last_count(split).items():
        unlabelled[labels.phrase_key(spelling)][spelling] = count
    mentions = Mention.objects.filter(split=split)
    # The join that hides an unfinished import is slow, and seldom needed.
    if Utterance.objects.filter(split=split, position__gte=split.size).exists():
        mentions = mentions.filter(utterance__position__lt=split.size)
    ranges = mentions.values("phrase").alias(first=Min("label"), last=Max("label"))
    mixed = ranges.filter(~Q(first=F("last")) | Q(phrase__in=list(unlabelled))).values("phrase")
    counts = mentions.filter(phrase__in=mixed).values_list("phrase", "label").annotate(n=Count("*"))
    types: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for phrase, label, count in counts.order_by("-n"):
        types[phrase][label] = count
    found = (Phrase(phrase, types[phrase], unlabelled[phrase]) for phrase in types)
    return sorted(found, key=lambda phrase: (-phrase.odd_ones, phrase.phrase))


def usual_type(split: Split, phrase: str, *, besides: str) -> str | None:
    mentions = Mention.objects.filter(split=split, phrase=labels.phrase_key(phrase))
    types = mentions.exclude(label=besides).values_list("label", flat=True)
    return types.annotate(n=Count("*")).order_by("-n").first()


def refresh(split: Split) -> None:
    """Count the places without a label, unless that has been asked for since the labels changed."""
    if split.size and _needs_count(split):
        with labels.locked(split.project):
            if _needs_count(split) and not reshaping.is_pending(split.project):
                options = {"split": split.name, "version": split.version}
                jobs.enqueue(split.project, KIND, "Counting unlabelled places", options=options)


def newest_job(split: Split) -> Job | None:
    return _jobs(split).last()


def save_count(job: Job, unlabelled: dict[str, int]) -> None:
    (job.folder / _FILE).write_text(json.dumps(unlabelled))


def drop_counts_before(job: Job, split: Split) -> None:
    _drop(_jobs(split).filter(pk__lt=job.pk))


def forget(project: Project) -> None:
    """The counts hold words of the calls."""
    _drop(project.jobs.filter(kind=KIND))


def _needs_count(split: Split) -> bool:
    job = newest_job(split)
    return job is None or (
        job.state not in Job.UNFINISHED and job.options["version"] < split.version
    )


def _jobs(split: Split) -> QuerySet[Job]:
    return split.project.jobs.filter(kind=KIND, options__split=split.name).order_by("pk")


def _last_count(split: Split) -> dict[str, int]:
    job = _jobs(split).filter(state=Job.State.DONE).last()
    try:
        return json.loads((job.folder / _FILE).read_text()) if job else {}
    except FileNotFoundError:  # A newer count has just replaced it.
        return {}


def _drop(counts: Iterable[Job]) -> None:
    for job in counts:
        shutil.rmtree(job.folder.parent, ignore_errors=True)
        job.delete()
