"""Importing: check everything, compare it with the split, and only then write."""

from collections.abc import Iterable
from dataclasses import asdict

from django.contrib.auth.models import User

from annotator.models import Project, SplitName
from annotator.services import projects
from annotator.services.importing.delivery import spooled
from annotator.services.importing.plan import Plan
from annotator.services.importing.report import ImportReport
from annotator.services.importing.writing import exclusive, write
from mlcore.corpus.formats import CorpusFile
from mlcore.corpus.utterance import Utterance
from mlcore.progress import Progress, silent

__all__ = ["ImportReport", "exclusive", "import_utterances"]


def import_utterances(
    slug: str,
    utterances: Iterable[Utterance],
    split: str = SplitName.TRAIN,
    *,
    author: User | None = None,
    dry_run: bool = False,
    ignore_ids: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    """All or nothing. Takes `read_utterances(path)`, or any utterances with valid spans.

    The project is created if there is none.
    """
    report = ImportReport(slug, split, dry_run)
    with spooled(utterances, progress) as delivery, exclusive():
        if isinstance(utterances, CorpusFile):
            report.name, report.notes = utterances.name, utterances.notes
            report.format, report.encoding = utterances.layout.format, utterances.encoding
            delivery.layout = asdict(utterances.layout)
        project = Project.objects.filter(slug=slug).first()
        with Plan.made(project, delivery, report, use_ids=not ignore_ids) as plan:
            if plan.changes_anything and not dry_run:
                write(project or projects.create(slug), plan, author, progress)
    return report
