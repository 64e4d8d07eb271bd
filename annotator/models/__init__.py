"""The store. Models hold data and constraints; the services hold the logic."""

from annotator.models.accounts import ApiToken
from annotator.models.audits import Audit
from annotator.models.calls import Analysis, AnalysisJob, Call, CallResult, Insight, Rating
from annotator.models.corpus import Document, Split, SplitName, Status, Utterance
from annotator.models.jobs import Job, Worker
from annotator.models.label_studio import LabelStudioLink, PushedItem
from annotator.models.labels import Change, Mention, Revision, Snapshot
from annotator.models.projects import Membership, Project, Role
from annotator.models.review import BulkFix, Flag, Queue, ReviewItem, Verdict
from annotator.models.scans import Scan
from annotator.models.training import Evaluation, Promotion, Round, TrainedModel

__all__ = [
    "Analysis",
    "AnalysisJob",
    "ApiToken",
    "Audit",
    "BulkFix",
    "Call",
    "CallResult",
    "Change",
    "Document",
    "Evaluation",
    "Flag",
    "Insight",
    "Job",
    "LabelStudioLink",
    "Membership",
    "Mention",
    "Project",
    "Promotion",
    "PushedItem",
    "Queue",
    "Rating",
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
