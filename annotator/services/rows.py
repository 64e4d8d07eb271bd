"""Writing rows by the hundred thousand, where the ORM would take several times as long."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from more_itertools import chunked

BATCH = 2000


def insert(
    table: type[Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    database: str = DEFAULT_DB_ALIAS,
) -> None:
    """The values are in the database's form, so JSON is text."""
    connection = connections[database]
    names = ", ".join(map(connection.ops.quote_name, columns))
    statement = f"INSERT INTO {table._meta.db_table} ({names}) VALUES "
    placeholders = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in chunked(rows, BATCH):
            if connection.vendor == "sqlite":
                cursor.executemany(statement + placeholders, batch)
            else:
                values = list(chain.from_iterable(batch))
                cursor.execute(statement + ", ".join([placeholders] * len(batch)), values)
