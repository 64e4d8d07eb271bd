"""Taking utterances out of a split, which moves the others up."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from django.db.models import F, Q

from annotator.models import Job, Project, Split, Utterance
from annotator.services import importing, labels
from mlcore.errors import InputError

# Positions are unique, and an UPDATE takes its rows in any order.
_OUT_OF_THE_WAY = 1 << 30


@contextmanager
def reshaping(project: Project) -> Iterator[None]:
    """A transaction during which no import or job reads the project's utterances by position."""
    with importing.exclusive(), labels.locked(project):
        if project.jobs.filter(state__in=Job.UNFINISHED).exists():
            raise InputError("Jobs are reading this project. Wait for them, or cancel them.")
        yield
        # What these stopped runs have computed belongs to the splits as they were.
        stopped = project.jobs.filter(Q(scan__artefact="") | Q(model__artefact=""))
        folders = [job.folder.parent for job in stopped]
        project.scans.filter(artefact="").delete()
        project.trained_models.filter(artefact="").delete()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def place(source: Split, positions: Sequence[int], target: Split) -> None:
    """Make the utterances at these rising positions of `source` the whole of `target`."""
    rows = Utterance.objects.filter(split=source)
    # Neighbours move by the same distance, in one UPDATE.
    for shift, run in groupby(enumerate(positions), key=lambda move: move[0] - move[1]):
        old = [position for _, position in run]
        if shift or source != target:
            moved = F("position") + shift + _OUT_OF_THE_WAY
            rows.filter(position__range=(old[0], old[-1])).update(split=target, position=moved)
    parked = Utterance.objects.filter(split=target, position__gte=_OUT_OF_THE_WAY)
    parked.update(position=F("position") - _OUT_OF_THE_WAY)
    target.size = len(positions)
    target.save(update_fields=["size"])
