"""The jobs that take utterances out of a split. Each can safely be run again."""

from django.contrib.auth.models import User

from annotator.models import Job, SplitName
from annotator.services import hold_out
from annotator.services.keeping import erasure
from mlcore.progress import Progress
from tasks.kinds import Store, store_nothing


def hold_out_test(job: Job, progress: Progress) -> Store:
    progress(0, "Moving the utterances")
    if not job.project.splits.get(name=SplitName.TEST).size:
        hold_out.hold_out(job.project, _author(job))
    return store_nothing


def erase(job: Job, progress: Progress) -> Store:
    progress(0, "Moving the other utterances up")
    if (name := job.options.get("call")) and erasure.has_call(job.project, name):
        erasure.erase_call(job.project, name, _author(job))
    return store_nothing


def _author(job: Job) -> User | None:
    return User.objects.filter(username=job.options["author"]).first()
