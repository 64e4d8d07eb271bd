"""A project whose calls are analysed by the real job, with a tiny encoder."""

from django.test import override_settings
from django.utils.module_loading import import_string

from annotator.demo.calls import add_demo_calls
from annotator.services import attempts
from mlcore.progress import silent
from tasks.kinds import KINDS
from tests.factories import make_project
from tests.tiny_encoder import tiny_encoder


def run_jobs():
    with override_settings(INSIGHTS_MODEL=tiny_encoder()):
        while job := attempts.claim("test"):
            job.folder.mkdir(parents=True)
            attempts.finish(job, import_string(KINDS[job.kind])(job, silent))


def analysed_project():
    project = make_project()
    add_demo_calls(project)
    run_jobs()
    return project
