"""Launching an analysis of a project's calls, and storing what it finds."""

import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Analysis, Call, CallResult, Insight, Job, Project
from annotator.models.calls import KEY_LENGTH
from annotator.services import jobs, labels
from annotator.services.options import Options
from mlcore.errors import InputError
from mlcore.insights.formats.descriptions import checked_categories
from mlcore.insights.settings import WEIGHTS_HELP, parse_weights

ANALYSE, ADAPT = "insights.analyse", "insights.adapt"
# Each kind, its list in a result, the field with its text, and how many the overview counts.
PARTS = [
    ("concept", "concepts", "phrase", 5),
    ("intent", "intents", "text", 1),
    ("category", "categories", "name", 1),
]
_BATCH = 200


class AnalysisOptions(Options):
    categories = forms.CharField(
        widget=forms.Textarea({"rows": 5, "placeholder": "billing: invoices, charges and refunds"}),
        help_text="One on each line, as name: description. Without any, calls are not tagged.",
    )
    weights = forms.CharField(max_length=500, help_text=WEIGHTS_HELP)
    adapt = forms.BooleanField(
        label="Adapt the encoder to these calls first", help_text="Adds a minute or two."
    )

    def clean_categories(self) -> dict[str, str]:
        lines = filter(str.strip, self.cleaned_data["categories"].splitlines())
        categories: dict[str, str] = {}
        for name, _, description in (map(str.strip, line.partition(":")) for line in lines):
            categories[name] = f"{categories.get(name, '')} {description}".strip()
        return categories

    @classmethod
    def as_last_time(cls, project: Project) -> "AnalysisOptions":
        last = last_options(project)
        lines = (
            f"{name}: {' '.join(' '.join(texts).split())}"
            for name, texts in last.get("categories", {}).items()
        )
        return cls(initial=last | {"categories": "\n".join(lines)})


def last_options(project: Project) -> dict[str, Any]:
    job = project.jobs.filter(kind=ANALYSE).order_by("pk").last()
    return dict(job.options) if job else {}


def launch(
    project: Project, *, categories: object = None, weights: str = "", adapt: bool = False
) -> Job:
    parse_weights(weights)
    described = checked_categories(categories) if categories else {}
    options = {"categories": described, "weights": weights, "adapt": adapt}
    with labels.locked(project):
        if not project.calls.exists():
            raise InputError("The project has no calls. Import some on the Calls page.")
        if any(job.state in Job.UNFINISHED for job in newest_jobs(project)):
            raise InputError("The calls are being analysed. Wait for that, or cancel its job.")
        needs = [jobs.enqueue(project, ADAPT, "Adapt the encoder")] if adapt else []
        return jobs.enqueue(project, ANALYSE, "Analyse the calls", needs=needs, options=options)


def newest_jobs(project: Project) -> list[Job]:
    job = project.jobs.filter(kind=ANALYSE).order_by("pk").last()
    return [*job.needs.all(), job] if job else []


def finished(project: Project) -> QuerySet[Analysis]:
    return project.analyses.exclude(finished_at=None).order_by("-pk")


def write(analysis: Analysis, results: Sequence[tuple[int, dict[str, Any]]]) -> None:
    """Each result comes with its call's key. Short transactions, so that review goes on."""
    analysis.save()
    for start in range(0, len(results), _BATCH):
        batch = dict(results[start : start + _BATCH])
        with transaction.atomic():
            # A call may have been deleted meanwhile.
            keys = list(Call.objects.filter(pk__in=batch).values_list("pk", flat=True))
            CallResult.objects.bulk_create(
                CallResult(analysis=analysis, call_id=key, data=batch[key]) for key in keys
            )
            Insight.objects.bulk_create(
                insight for key in keys for insight in _indexed(analysis, key, batch[key])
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
