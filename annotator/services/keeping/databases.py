"""Connections beside the usual one. Each is given as an alias for `using`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import connection, connections, transaction
from django.db.utils import load_backend

from annotator.services import store


@contextmanager
def frozen_view() -> Iterator[str]:
    """The installation's database as it is now, whatever is written later. It blocks nobody."""
    is_sqlite = connection.vendor == "sqlite"
    options = connection.settings_dict["OPTIONS"] | (
        {"transaction_mode": None} if is_sqlite else {}
    )
    with _connected("frozen", OPTIONS=options) as alias, transaction.atomic(using=alias):
        if not is_sqlite:
            connections[alias].cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield alias


@contextmanager
def sqlite_store(file: Path) -> Iterator[str]:
    """A store in this file, created or brought up to date."""
    with _connected("backup", ENGINE="django.db.backends.sqlite3", NAME=file, OPTIONS={}) as alias:
        store.migrate_if_needed(alias)
        yield alias


@contextmanager
def _connected(alias: str, **changes: Any) -> Iterator[str]:
    chosen = connection.settings_dict | changes
    connections[alias] = load_backend(chosen["ENGINE"]).DatabaseWrapper(chosen, alias)
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias]
