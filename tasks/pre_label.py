"""The job that tags the unlabelled split and queues what the model is least sure of."""

import heapq
from collections.abc import Iterator
from itertools import tee

from annotator.models import Job, SplitName
from annotator.services import pre_labels, serving, snapshots
from mlcore.progress import Progress
from tasks.kinds import Store


def pre_label(job: Job, progress: Progress) -> Store:
    model = serving.required_model(job.project)
    split = job.project.splits.get(name=SplitName.UNLABELED)

    def waiting() -> Iterator[tuple[int, str]]:
        for done, (pk, _, utterance) in enumerate(snapshots.read(split, split.version)):
            progress(done / split.size, "Tagging the utterances")
            if utterance.spans is None:
                yield pk, utterance.text

    ids, texts = tee(waiting())
    predictions = serving.predict(model, (text for _, text in texts))
    pairs = zip((pk for pk, _ in ids), predictions, strict=True)
    least_certain = heapq.nsmallest(pre_labels.QUEUE_SIZE, pairs, key=lambda p: p[1].certainty)
    return lambda: pre_labels.fill_queue(job.project, dict(least_certain))
