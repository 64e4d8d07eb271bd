"""Launching an analysis of a project's calls, and storing what it finds."""

import re
import shutil
from collections.abc import Iterator
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Analysis, Call, CallResult, Insight, Job, Project
from annotator.models.calls import KEY_LENGTH
from annotator.services import jobs, labels
from annotator.services.importing import staging
from annotator.services.options import Options
from mlcore.errors import InputError
from mlcore.insights.formats.descriptions import checked_categories
from mlcore.insights.settings import WEIGHTS_HELP, parse_weights

ANALYSE, ADAPT = "insights.analyse", "insights.adapt"
# Each kind, its list in a result, the field with its text, and how many the overview counts.
PARTS = [
    ("concept", "concepts", "phrase", 3),
    ("intent", "intents", "text", 1),
    ("category", "categories", "name", 1),
]
# What stands for the colon in a list of categories that is pasted from elsewhere.
_DASH = re.compile(r"\s[-–—=]\s|\t")


class AnalysisOptions(Options):
    categories = forms.CharField(
        widget=forms.Textarea({"rows": 5, "placeholder": "billing: invoices, charges and refunds"}),
        help_text="Optional. One on each line, as name: description.",
    )
    weights = forms.CharField(max_length=500, help_text=WEIGHTS_HELP)
    adapt = forms.BooleanField(
        label="Adapt the encoder to these calls first", help_text="Adds a minute or two."
    )

    def clean_categories(self) -> dict[str, list[str]]:
        categories: dict[str, list[str]] = {}
        for line in filter(str.strip, self.cleaned_data["categories"].splitlines()):
            name, _, text = (line if ":" in line else _DASH.sub(":", line.strip(), 1)).partition(
                ":"
            )
            categories.setdefault(name.strip(), []).append(text.strip())
        return categories

    @classmethod
    def as_last_time(cls, project: Project) -> "AnalysisOptions":
        last = last_options(project)
        lines = (
            f"{name}: {line}"
            for name, documents in last.get("categories", {}).items()
            for line in list(filter(str.strip, "\n".join(documents).splitlines())) or [""]
        )
        return cls(initial=last | {"categories": "\n".join(lines)})


def last_options(project: Project) -> dict[str, Any]:
    job = _newest_job(project)
    return dict(job.options) if job else {}


def launch(
    project: Project, *, categories: object = None, weights: str = "", adapt: bool = False
) -> Job:
    parse_weights(weights)
    described = checked_categories(categories) if categories else {}
    options = {"categories": described, "weights": weights, "adapt": adapt}
    with labels.locked(project):
        if staging.activity(project, staging.CALLS):
            raise InputError("Calls are being imported. Analyse them when that has finished.")
        if not project.calls.exists():
            raise InputError("The project has no calls. Import some on the Calls page.")
        if any(job.state in Job.UNFINISHED for job in newest_jobs(project)):
            raise InputError("The calls are being analysed. Wait for that, or cancel it.")
        needs = [jobs.enqueue(project, ADAPT, "Adapt the encoder")] if adapt else []
        return jobs.enqueue(project, ANALYSE, "Analyse the calls", needs=needs, options=options)


def newest_jobs(project: Project) -> list[Job]:
    job = _newest_job(project)
    return [*job.needs.all(), job] if job else []


def _newest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=ANALYSE).order_by("pk").last()


def finished(project: Project) -> QuerySet[Analysis]:
    return project.analyses.exclude(finished_at=None).order_by("-pk")


def start(project: Project, **fields: Any) -> Analysis:
    return project.analyses.create(**fields)


@transaction.atomic
def write(analysis: Analysis, results: dict[int, dict[str, Any]]) -> None:
    """Some of the results, by call. A call may have been deleted meanwhile."""
    keys = list(Call.objects.filter(pk__in=results).values_list("pk", flat=True))
    CallResult.objects.bulk_create(
        CallResult(analysis=analysis, call_id=key, data=results[key]) for key in keys
    )
    Insight.objects.bulk_create(
        insight for key in keys for insight in _indexed(analysis, key, results[key])
    )


def publish(analysis: Analysis) -> None:
    analysis.finished_at = timezone.now()
    analysis.save()


def discard_old(job: Job) -> None:
    """Everything but the analysis on show, and the encoder that this job will use."""
    project = job.project
    for analysis in project.analyses.exclude(pk__in=[a.pk for a in finished(project)[:1]]):
        analysis.delete()
    for old in project.jobs.filter(kind=ADAPT, state=Job.State.DONE, pk__lt=job.pk):
        if old not in job.needs.all():
            shutil.rmtree(old.folder, ignore_errors=True)


def _indexed(analysis: Analysis, call: int, data: dict[str, Any]) -> Iterator[Insight]:
    for kind, part, field, counted in PARTS:
        for rank, item in enumerate(data[part]):
            yield Insight(
                analysis=analysis,
                call_id=call,
                kind=kind,
                text=item[field][:KEY_LENGTH],
                topic=item.get("group", item[field])[:KEY_LENGTH],
                is_main=rank < counted,
            )
