import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from tests.tiny_model import tiny_bert

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


# A limit only ends a hung test, and a busy machine must not reach it.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Parallel runs share a PostgreSQL server. For SQLite, each has a home of its own already."""
    if os.environ["TAGMEND_DATABASE_URL"]:
        request.getfixturevalue("django_db_modify_db_settings_parallel_suffix")


@pytest.fixture(autouse=True)
def _no_artefacts_left_behind(settings):
    yield
    shutil.rmtree(settings.ARTEFACTS, ignore_errors=True)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {
        **browser_type_launch_args,
        "executable_path": os.environ.get("CHROMIUM") or shutil.which("chromium"),
        "args": ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    }


@pytest.fixture(scope="session")
def tiny_model():
    return tiny_bert()


@pytest.fixture
def install(tmp_path, tiny_model):
    """Makes installations that use the tiny model, and stops what they have started."""
    from tests.installation import Installation

    made = []

    def make(name="home", **settings):
        models = {"SCAN_MODEL": tiny_model, "TRAIN_MODEL": tiny_model}
        made.append(Installation(tmp_path / name, **models | settings))
        return made[-1]

    yield make
    for installation in made:
        installation.close()
