"""The job that counts where labelled phrases stand without a label."""

from collections.abc import Iterator

from annotator.models import Job, Split
from annotator.services import phrases
from annotator.services.snapshots import Labelled
from mlcore.corpus.utterance import Utterance
from mlcore.progress import Progress, portion
from mlcore.review.unlabelled import count_labelled, count_unlabelled
from tasks.kinds import Store

_REPORT_EVERY = 1000


def count(job: Job, progress: Progress) -> Store:
    split = job.project.splits.get(name=job.options["split"])
    labelled = count_labelled(_read(split, portion(progress, 0, 0.3)))
    unlabelled = count_unlabelled(_read(split, portion(progress, 0.3, 1)), labelled)
    disputed = (labelled & unlabelled).most_common(phrases.MAX_SPELLINGS)
    phrases.save_count(job, {spelling: unlabelled[spelling] for spelling, _ in disputed})
    return lambda: phrases.drop_counts_before(job, split)


def _read(split: Split, progress: Progress) -> Iterator[Utterance]:
    for done, utterance in enumerate(Labelled(split, split.version)):
        if done % _REPORT_EVERY == 0:
            progress(done / split.size, "Reading the utterances")
        yield utterance
