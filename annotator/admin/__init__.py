"""The admin, where engineers launch and watch jobs."""

from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User

from annotator.admin.base import TagmendAdminSite
from annotator.admin.insights import AnalysisJobAdmin
from annotator.admin.jobs import JobAdmin
from annotator.admin.projects import ProjectAdmin
from annotator.admin.scans import ScanAdmin
from annotator.admin.trained_models import TrainedModelAdmin
from annotator.models import AnalysisJob, Job, Project, Scan, TrainedModel

site = TagmendAdminSite()
site.register(AnalysisJob, AnalysisJobAdmin)
site.register(Job, JobAdmin)
site.register(Project, ProjectAdmin)
site.register(Scan, ScanAdmin)
site.register(TrainedModel, TrainedModelAdmin)
site.register(User, UserAdmin)
