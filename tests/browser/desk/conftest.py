import pytest

from tests.desk import Desk
from tests.factories import make_member, make_project
from tests.queues import make_queue


@pytest.fixture
def project(transactional_db):
    train = [
        "we use [zendesk](ORG) daily",
        "ring [maria](PER) lopez at acme corp today",
        "nothing here",
        "is [Zendesk](ORG) down",
        "or [zendesk](ORG) again",
    ]
    return make_project(train=train)


@pytest.fixture
def queue(project):
    return make_queue(project, {0: "we use [zendesk](PROD) daily"})


@pytest.fixture
def desk_of(live_server, new_context, project):
    """Makes a member with a browser of their own. An error in a script fails the test."""
    errors = []

    def make(name, role="annotator", address=live_server.url):
        page = new_context().new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return Desk(page, address, project, make_member(project, role, name))

    yield make
    assert errors == []


@pytest.fixture
def desk(desk_of, queue):
    desk = desk_of("ann").open()
    desk.wait_until_ready()
    return desk
