from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand, add_options
from annotator.management.scores import wait_for_scores
from annotator.management.waiting import wait_for
from annotator.services import projects, training
from annotator.services.options import TrainingOptions
from annotator.templatetags import duration, points


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        add_options(parser, TrainingOptions)

    def handle(self, *, project: str, **options: Any) -> None:
        found = projects.find(project)
        models = training.launch(found, **TrainingOptions(options, any_model=True).chosen())
        wait_for(found.jobs.filter(model__in=models))
        board = wait_for_scores(found)
        for model in models:
            model.refresh_from_db()
            evaluation = board.of_model(model.pk)
            result = "no test split to score it on"
            if evaluation:
                result = f"F1 {points(evaluation.scores['overall']['f1'])} on the test split"
            self.stdout.write(
                f"Model {model.pk} ({model.description}, seed {model.settings['seed']}, "
                f"trained in {duration(model.seconds)}): {result}"
            )
            if model.dev_f1:
                self.stdout.write(f"  Dev F1 by epoch: {', '.join(map(points, model.dev_f1))}")
