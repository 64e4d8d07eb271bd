"""The product's settings, in a home folder that is thrown away."""

import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="tagmend-test-")
os.environ["TAGMEND_HOME"] = _home.name
os.environ["HF_HUB_OFFLINE"] = "1"
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# Never a developer's own database or broker.
for name in ("DATABASE_URL", "REDIS_URL", "ARTEFACTS"):
    os.environ[f"TAGMEND_{name}"] = os.environ.get(f"TAGMEND_TEST_{name}", "")

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATABASES, HOME, PASSWORD_HASHERS  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: threads and worker processes must be able to share it.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "tagmend.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *PASSWORD_HASHERS]
