"""The job that imports an uploaded file."""

from annotator.models import Job
from annotator.services.importing import uploads
from mlcore.progress import Progress
from tasks.kinds import Store, store_nothing


def import_upload(job: Job, progress: Progress) -> Store:
    uploads.run(job, progress)
    return store_nothing
