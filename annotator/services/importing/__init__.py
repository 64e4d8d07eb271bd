"""Importing: check everything, compare it with the split, and only then write."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from operator import call

from django.contrib.auth.models import User

from annotator.models import Project, SplitName
from annotator.services import projects
from annotator.services.importing.delivery import Spool, spooled
from annotator.services.importing.plan import Plan
from annotator.services.importing.report import ImportReport
from annotator.services.importing.writing import exclusive, stage
from mlcore.corpus.formats import CorpusFile
from mlcore.corpus.utterance import Utterance
from mlcore.progress import Progress, portion, silent

__all__ = ["ImportReport", "exclusive", "import_utterances"]
# The share of an import's time that goes into reading its file.
_READING = 0.5


def import_utterances(
    slug: str,
    utterances: Iterable[Utterance],
    split: str = SplitName.TRAIN,
    *,
    author: User | None = None,
    dry_run: bool = False,
    ignore_ids: bool = False,
    progress: Progress = silent,
    commit: Callable[[Callable[[], ImportReport]], object] = call,
) -> ImportReport:
    """All or nothing. Takes `read_utterances(path)`, or any utterances with valid spans.

    The project is created if there is none. `commit` is handed the last step, which makes the
    import visible, so that a job can take that step in one transaction with its own end.
    """
    report = ImportReport(slug, split, dry_run)
    file = utterances if isinstance(utterances, CorpusFile) else None
    if file:
        file.progress = portion(progress, 0, _READING)
    with spooled(utterances) as delivery, Spool.opened() as updates, exclusive():
        if file:
            report.name, report.notes = file.name, file.notes
            report.format, report.encoding = file.layout.format, file.encoding
            delivery.layout = asdict(file.layout)
        project = Project.objects.filter(slug=slug).first()
        known = project.splits.get(name=split).size if project else 0
        compared = _READING + (1 - _READING) * known / (known + len(delivery.fingerprints) + 1)
        plan = Plan(delivery, report, updates)
        plan.make(project, not ignore_ids, portion(progress, _READING, compared))
        if plan.changes_anything and not dry_run:
            project = project or projects.create(slug)
            commit(stage(project, plan, author, portion(progress, compared, 1)))
        else:
            commit(lambda: report)
    return report
