"""The folder that holds an installation's data."""

import secrets
from pathlib import Path

from filelock import FileLock

DATABASE_FILE = "tagmend.sqlite3"


def prepare_home(home: Path) -> str:
    """Create the folder, for its owner's eyes only, and return the installation's secret key."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    key_file = home / "secret-key"
    if not key_file.exists():
        with FileLock(home / "setup.lock"):
            if not key_file.exists():
                # The folder may have been there already, and be open to others.
                (home / DATABASE_FILE).touch(mode=0o600)
                draft = home / "secret-key.new"
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(key_file)
    return key_file.read_text().strip()
