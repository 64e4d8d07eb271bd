"""Copying users and projects from one database to another."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import connections, transaction
from django.db.models import Count, Field, JSONField, Max, Min, Model, QuerySet, TextField, Value
from django.db.models.functions import Cast
from more_itertools import chunked

from annotator.models import ApiToken, Project
from annotator.services.keeping.databases import reserve_ids
from annotator.services.keeping.tables import project_tables, rows_of
from annotator.services.rows import BATCH, insert
from mlcore.progress import Progress


class Ids(NamedTuple):
    """A table's ids all move by the same distance, so no list of them need be kept."""

    old: range
    shift: int


class Copier:
    def __init__(self, source: str, target: str, *, keep_ids: bool = False) -> None:
        """`keep_ids` is for an empty target. Users get new ids all the same."""
        self._source, self._target, self._keep_ids = source, target, keep_ids
        self._users: dict[int, int] = {}
        # If so, another installation's administrator must not come to lead its projects.
        self._has_administrator = User.objects.using(target).filter(is_superuser=True).exists()

    def copy_all_users(self) -> None:
        for pk in User.objects.using(self._source).values_list("pk", flat=True):
            self._user(pk)

    def copy_project(self, project_id: int, progress: Progress) -> dict[type[Model], Ids]:
        """The copy is hidden, and its users come along."""
        tables = {table: rows_of(table, project_id, self._source) for table in project_tables()}
        ids, total, done = {}, 0, 0
        for table, rows in tables.items():
            extent = rows.aggregate(
                Count("pk"), low=Min("pk", default=1), high=Max("pk", default=0)
            )
            old = range(extent["low"], extent["high"] + 1)
            first = old.start if self._keep_ids else reserve_ids(table, len(old), self._target)
            ids[table], total = Ids(old, first - old.start), total + extent["pk__count"]
        for table, rows in tables.items():
            columns = [str(field.column) for field in table._meta.concrete_fields]
            for batch in self._batches(rows, ids):
                with transaction.atomic(using=self._target):
                    insert(table, columns, batch, self._target)
                done += len(batch)
                progress(done / total, "Copying the rows")
        return ids

    def _batches(self, rows: QuerySet[Any], ids: dict[type[Model], Ids]) -> Iterator[list[Any]]:
        """Oldest first, since a row may point at an earlier one of its own table."""
        fields = rows.model._meta.concrete_fields
        converters = [self._converter(field, ids) for field in fields]
        stream = rows.order_by("pk").values_list(*map(_as_stored, fields)).iterator(BATCH)
        for batch in chunked(stream, BATCH):
            columns = (
                [None if value is None else convert(value) for value in column]
                if convert
                else column
                for convert, column in zip(converters, zip(*batch, strict=True), strict=True)
            )
            yield list(zip(*columns, strict=True))

    def _converter(
        self, field: Field[Any, Any], ids: dict[type[Model], Ids]
    ) -> Callable[[Any], Any] | None:
        """None for a value that passes as it is."""
        table = field.model if field.primary_key else field.related_model
        if table is User:
            return self._user
        if isinstance(table, type):
            return ids[table].shift.__add__ if ids[table].shift else None
        if field.get_internal_type() in ("DateTimeField", "UUIDField"):
            return partial(field.get_db_prep_save, connection=connections[self._target])
        return None

    def _user(self, pk: int) -> int:
        """A user of the same name in the target is taken to be the same person, and kept as is."""
        if pk not in self._users:
            source = User.objects.using(self._source)
            fields = dict(source.values().get(pk=pk), id=None)
            if self._has_administrator:
                fields |= {"is_superuser": False, "is_staff": False}
            user, is_new = User.objects.using(self._target).get_or_create(
                username=fields["username"], defaults=fields
            )
            tokens = ApiToken.objects.using(self._source).filter(user=pk).values() if is_new else []
            ApiToken.objects.using(self._target).bulk_create(
                [ApiToken(**dict(token, id=None, user_id=user.pk)) for token in tokens],
                ignore_conflicts=True,
            )
            self._users[pk] = user.pk
        return self._users[pk]


def _as_stored(field: Field[Any, Any]) -> Any:
    if field is Project._meta.get_field("is_hidden"):
        return Value(True)
    return Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
