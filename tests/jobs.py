"""Running jobs in the test's own process, which spares each of them the import of torch."""

from annotator.demo.utterances import generate_calls, plant_errors
from annotator.services import attempts
from tasks.attempt import attempt
from tests.factories import make_project

# A tiny model starts from nothing, and needs a higher rate than a pretrained one.
QUICK = {"epochs": 3, "batch_size": 8, "learning_rate": 0.003}


def run_jobs():
    while job := attempts.claim("test"):
        attempt(job)


def make_calls_project(**more_splits):
    splits = {"train": plant_errors(generate_calls("call", 12)), "test": generate_calls("test", 4)}
    return make_project(**splits | more_splits)
