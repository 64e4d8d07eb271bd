"""Queries that spare Django the work of building their SQL each time.

Django takes about ten times as long to build a simple query as the database takes to answer it.
That matters only for the queries that run for every review item, so only those are prepared.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators

P = ParamSpec("P")
M = TypeVar("M", bound=Model)


class Prepared(Generic[P, M]):
    """Decorates a function that returns a queryset of model instances.

    The function sees placeholders for its positional arguments, so it may only pass them to
    filters. They must be numbers, strings or times. It may branch on keyword arguments.
    """

    def __init__(self, build: Callable[P, QuerySet[M]]) -> None:
        self._build: Callable[..., QuerySet[M]] = build
        self._statement: Callable[..., _Statement] = lru_cache(self._compile)

    def all(self, *values: P.args, **choices: P.kwargs) -> list[M]:
        return self._statement(len(values), **choices).run(values)

    def first(self, *values: P.args, **choices: P.kwargs) -> M | None:
        return next(iter(self.all(*values, **choices)), None)

    def get(self, *values: P.args, **choices: P.kwargs) -> M:
        (row,) = self.all(*values, **choices)
        return row

    def _compile(self, count: int, **choices: Any) -> "_Statement":
        return _Statement(self._build(*map(_Placeholder, range(count)), **choices))


def save_fields(rows: Sequence[Model], *names: str) -> None:
    """`save(update_fields=names)` for these rows of one model, as a single statement."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    columns = ", ".join(f"{connection.ops.quote_name(field.column)} = %s" for field in fields)
    values = [
        [*(f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields), row.pk]
        for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {meta.db_table} SET {columns} WHERE id = %s", values)


class _Placeholder(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(output_field=Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Statement:
    """What Django's `ModelIterable` does, with all that is the same each time done beforehand.

    It leans on parts of Django that are not public, so compare the two when Django is upgraded.
    """

    def __init__(self, rows: QuerySet[Any]) -> None:
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._compiler, self._model = compiler, rows.model
        self._sql, self._params = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        self._own = compiler.klass_info["select_fields"]
        self._names = [columns[place].target.attname for place in self._own]
        self._converters = compiler.get_converters(columns)
        self._related = get_related_populators(compiler.klass_info, compiler.select, rows.db)  # type: ignore[call-arg]

    def run(self, values: Sequence[Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [connection.ops.adapt_unknown_value(value) for value in values]
        params = [values[p.place] if isinstance(p, _Placeholder) else p for p in self._params]
        with connection.cursor() as cursor:
            try:
                cursor.execute(self._sql, params)
            except OverflowError:
                return []  # No row holds a number that is too large for SQLite.
            rows = self._compiler.apply_converters(cursor.fetchall(), self._converters)
        return [self._instance(row) for row in rows]

    def _instance(self, row: Sequence[Any]) -> Any:
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, [row[n] for n in self._own])
        for related in self._related:
            related.populate(row, instance)
        for name, place in self._compiler.annotation_col_map.items():
            setattr(instance, name, row[place])
        return instance
