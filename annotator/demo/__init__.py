"""A synthetic project to try Tagmend on."""

from dataclasses import replace

from annotator.demo.calls import add_demo_calls
from annotator.demo.utterances import TYPES, generate_calls, plant_errors
from annotator.models import Project, SplitName
from annotator.services import projects, scans
from annotator.services.importing import import_utterances

SLUG = "demo"
GUIDELINES = """\
These calls are synthetic: a program wrote them, and planted errors in the training labels.

PER: a person's name.
ORG: a company, with its whole name: "calloway bank", not "calloway".
PROD: something that a company sells, such as "cloudvault" or "talkline pro".
GPE: a city, state or country.

Leave fillers such as "um" outside a span."""


def create_demo() -> None:
    """Create the project and start its scan. What is already there is left alone."""
    project = Project.objects.filter(slug=SLUG).first() or projects.create(
        SLUG,
        name="Demo calls",
        entity_types=TYPES,
        guidelines=GUIDELINES,
        is_synthetic=True,
        # Twice the usual, so that one short round can mend most of what was planted.
        round_percent=12,
    )
    if not project.is_synthetic or project.scans.exists():
        return
    unlabelled = (replace(u, spans=None, annotator="") for u in generate_calls("new", 30))
    import_utterances(SLUG, plant_errors(generate_calls("call", 30)), SplitName.TRAIN)
    import_utterances(SLUG, generate_calls("test", 30), SplitName.TEST)
    import_utterances(SLUG, unlabelled, SplitName.UNLABELED)
    scans.launch(project)
    add_demo_calls(project)
