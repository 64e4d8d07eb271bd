import pytest

from tests.factories import make_member, make_project
from tests.queues import Reviewer, make_queue


@pytest.fixture
def project(db):
    return make_project(
        train=[
            "we use [zendesk](ORG) daily",
            "ring [maria](PER) today",
            "is [Zendesk](ORG) down",
            "nothing here",
        ],
        test=["about [zendesk](ORG)"],
    )


@pytest.fixture
def queue(project):
    return make_queue(project, {0: "we use [zendesk](PROD) daily"})


@pytest.fixture
def ann(project):
    return Reviewer(project, make_member(project, name="ann"))


@pytest.fixture
def bob(project):
    return Reviewer(project, make_member(project, name="bob"))


@pytest.fixture
def lead(project):
    return Reviewer(project, make_member(project, "lead"))
