"""Connections beside the usual one. Each is given as an alias for `using`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import Model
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


def reserve_ids(table: type[Model], count: int, database: str) -> int:
    """The first of `count` consecutive ids, which no other row of the table will be given."""
    name = table._meta.db_table
    with transaction.atomic(using=database), connections[database].cursor() as cursor:
        if connections[database].vendor == "sqlite":
            # A table is listed there from its first row on.
            cursor.execute(
                "INSERT INTO sqlite_sequence SELECT %s, 0 "
                "WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = %s)",
                [name, name],
            )
            cursor.execute(
                "UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s RETURNING seq",
                [count, name],
            )
        else:
            # Otherwise an insert could draw an id between the two calls.
            cursor.execute(f"LOCK TABLE {name} IN SHARE ROW EXCLUSIVE MODE")
            cursor.execute(
                "SELECT setval(ids, nextval(ids) + %s) FROM pg_get_serial_sequence(%s, 'id') ids",
                [count, name],
            )
        ((last,),) = cursor.fetchall()
    return int(last) - count + 1


@contextmanager
def _connected(alias: str, **changes: Any) -> Iterator[str]:
    chosen = connection.settings_dict | changes
    connections[alias] = load_backend(chosen["ENGINE"]).DatabaseWrapper(chosen, alias)
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias]
