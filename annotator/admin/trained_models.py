from typing import Any

from annotator.admin.base import LaunchAdmin
from annotator.models import Project, TrainedModel
from annotator.services import training
from annotator.services.options import TrainingOptions


class TrainedModelAdmin(LaunchAdmin):
    list_display = ["__str__", "project", "description", "status", "requested_at"]
    options_form = TrainingOptions
    launch_title = "Launch a training"

    def launch(self, project: Project, **options: Any) -> TrainedModel:
        models = training.launch(project, **options)
        return next((model for model in models if not model.artefact), models[-1])
