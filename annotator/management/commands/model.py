from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.waiting import wait_for
from annotator.models import Project, TrainedModel
from annotator.services import model_files, pre_labels, projects, serving
from mlcore.errors import InputError


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="the trained models")
        actions.add_parser("promote", help="put a model in use").add_argument("number", type=int)
        actions.add_parser("roll-back", help="take back the newest promotion")
        actions.add_parser("pre-label", help="queue the unlabeled split for review")
        export = actions.add_parser("export", help="write a Hugging Face folder with the ONNX file")
        export.add_argument("folder", type=Path)
        export.add_argument("--number", type=int, help="default: the model in use")

    def handle(self, *, project: str, action: str, **options: Any) -> None:
        found = projects.find(project)
        if action == "export":
            model_files.copy(_numbered(found, options["number"]), options["folder"])
        elif action == "pre-label":
            wait_for(found.jobs.filter(pk=pre_labels.launch(found).pk))
            self.stdout.write("The review page now offers the pre-label queue.")
        else:
            if action == "promote":
                serving.promote(_numbered(found, options["number"]), author=None)
            elif action == "roll-back":
                serving.roll_back(found)
            self._list(found)

    def _list(self, project: Project) -> None:
        in_use = serving.model_in_use(project)
        for model in project.trained_models.exclude(artefact="").order_by("pk"):
            mark = " (in use)" if model == in_use else ""
            self.stdout.write(
                f"{model.pk}: {model.description}, seed {model.settings['seed']}{mark}"
            )


def _numbered(project: Project, number: int | None) -> TrainedModel:
    if number is None:
        return serving.required_model(project)
    model = project.trained_models.filter(pk=number).first()
    if model is None:
        raise InputError(f"{project.slug} has no model {number}.")
    return model
