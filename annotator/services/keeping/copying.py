"""Copying users and projects from one database to another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model

from annotator.models import ApiToken, Project
from annotator.services.keeping.tables import BATCH, links, project_tables, rows_of
from mlcore.progress import Progress

# Old id to new id, by table.
NewIds = dict[type[Model], dict[int, int]]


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

    def copy_project(self, project_id: int, progress: Progress) -> NewIds:
        """The copy is hidden, and its users come along."""
        new_ids: NewIds = defaultdict(dict)
        tables = {table: rows_of(table, project_id, self._source) for table in project_tables()}
        pointed_at = {link.target_field.model for table in tables for link in links(table)}
        total, done = sum(rows.count() for rows in tables.values()), 0
        for table, rows in tables.items():
            for batch in _batches(table, rows.order_by("pk").iterator(BATCH)):
                old_ids = [row.pk for row in batch]
                self._relink(table, batch, new_ids)
                table._base_manager.using(self._target).bulk_create(batch)
                if table in pointed_at:
                    new_ids[table].update(zip(old_ids, (row.pk for row in batch), strict=True))
                done += len(batch)
                progress(done / total, "Copying the rows")
        return new_ids

    def _relink(self, table: type[Model], batch: list[Any], new_ids: NewIds) -> None:
        for link in links(table):
            target = link.target_field.model
            new_id = self._user if target is User else new_ids[target].__getitem__
            for row in batch:
                if (old := getattr(row, link.attname)) is not None:
                    setattr(row, link.attname, new_id(old))
        for row in batch:
            row.pk = row.pk if self._keep_ids else None
            if table is Project:
                row.is_hidden = True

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


def _batches(table: type[Model], rows: Iterable[Any]) -> Iterator[list[Any]]:
    """A row that points at an earlier one of its own table never shares a batch with it."""
    own = [link.attname for link in links(table) if link.target_field.model is table]
    batch: list[Any] = []
    for row in rows:
        if batch and (
            len(batch) == BATCH or any((getattr(row, n) or 0) >= batch[0].pk for n in own)
        ):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
