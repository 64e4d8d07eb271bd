"""A queue of unlabelled utterances, each with the model's suggestion, least certain first."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from annotator.models import Job, Project, Queue, ReviewItem, SplitName
from annotator.services import jobs, labels, serving
from mlcore.errors import InputError

if TYPE_CHECKING:
    from mlcore.ner.prediction import Prediction

# More than a team labels before a better model is due. Pre-labelling again refills the queue.
QUEUE_SIZE = 5000


def launch(project: Project) -> Job:
    serving.required_model(project)
    with labels.locked(project):
        split = project.splits.get(name=SplitName.UNLABELED)
        if not split.utterances.filter(spans__isnull=True).exists():
            raise InputError("Nothing in the unlabeled split is waiting for labels.")
        pending = project.jobs.filter(kind="pre-label", state__in=Job.UNFINISHED).first()
        return pending or jobs.enqueue(project, "pre-label", "Pre-labelling")


def fill_queue(project: Project, predictions: Mapping[int, "Prediction"]) -> None:
    """`predictions` are by utterance, in the order of the queue. They replace earlier ones."""
    with labels.locked(project):
        split = project.splits.get(name=SplitName.UNLABELED)
        queue, _ = project.queues.get_or_create(kind=Queue.Kind.PRE_LABEL, split=split)
        queue.items.filter(is_open=True, served=None).delete()
        items = (
            ReviewItem(
                queue=queue,
                utterance_id=pk,
                rank=rank,
                suggestion=prediction.spans,
                reason=f"The model is {prediction.certainty:.0%} sure of its least certain word.",
            )
            for rank, (pk, prediction) in enumerate(predictions.items())
        )
        ReviewItem.objects.bulk_create(items, ignore_conflicts=True)
