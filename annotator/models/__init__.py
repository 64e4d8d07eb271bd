"""The store. Models hold data and constraints; the services hold the logic."""

from annotator.models.accounts import ApiToken
from annotator.models.audits import Audit
from annotator.models.corpus import Document, Split, SplitName, Status, Utterance
from annotator.models.jobs import Job, Worker
from annotator.models.label_studio import LabelStudioLink, PushedItem
from annotator.models.labels import Change, Mention, Revision, Snapshot
from annotator.models.projects import Membership, Project, Role
from annotator.models.review import BulkFix, Flag, Queue, ReviewItem, Verdict
from annotator.models.scans import Scan
from annotator.models.training import Evaluation, Round, TrainedModel

__all__ = [
    "ApiToken",
    "Audit",
    "BulkFix",
    "Change",
    "Document",
    "Evaluation",
    "Flag",
    "Job",
    "LabelStudioLink",
    "Membership",
    "Mention",
    "Project",
    "PushedItem",
    "Queue",
    "ReviewItem",
    "Revision",
    "Role",
    "Round",
    "Scan",
    "Snapshot",
    "Split",
    "SplitName",
    "Status",
    "TrainedModel",
    "Utterance",
    "Verdict",
    "Worker",
]
