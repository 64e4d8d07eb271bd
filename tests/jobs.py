"""Running jobs in the test's own process, which spares each of them the import of torch."""

from django.test import override_settings

from annotator.demo.calls import add_demo_calls
from annotator.demo.utterances import generate_calls, plant_errors
from annotator.services import attempts
from tasks.attempt import attempt
from tests.factories import make_project
from tests.tiny_model import tiny_bert

# A tiny model starts from nothing, and needs a higher rate than a pretrained one.
QUICK = {"epochs": 3, "batch_size": 8, "learning_rate": 0.003}


def run_jobs():
    with override_settings(INSIGHTS_MODEL=tiny_bert()):
        while job := attempts.claim("test"):
            attempt(job)


def make_calls_project(**more_splits):
    splits = {"train": plant_errors(generate_calls("call", 12)), "test": generate_calls("test", 4)}
    return make_project(**splits | more_splits)


def analysed_project():
    project = make_project()
    add_demo_calls(project)
    run_jobs()
    return project
