"""The tables that hold a project, found from the models so that none can be forgotten."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import ForeignKey, Model, QuerySet

from annotator.models import Project


def _links(table: type[Model]) -> list[ForeignKey[Any]]:
    return [field for field in table._meta.concrete_fields if isinstance(field, ForeignKey)]


@cache
def project_tables() -> dict[type[Model], str]:
    """Each table after those that it points at, with the lookup that leads to its project."""
    tables = apps.get_app_config("annotator").get_models(include_auto_created=True)
    targets = {
        t: {link.target_field.model for link in _links(t)} - {t}
        for t in tables
        if not t._meta.proxy
    }
    lookups: dict[type[Model], str] = {Project: "pk"}
    for table in TopologicalSorter(targets).static_order():
        ways = [
            f"{link.name}__{lookups[link.target_field.model]}"
            for link in _links(table)
            if not link.null and link.target_field.model in lookups
        ]
        if ways:
            lookups[table] = min(ways, key=lambda way: way.count("__"))
    return lookups


def rows_of(table: type[Model], project_id: int, database: str) -> QuerySet[Any]:
    return table._base_manager.using(database).filter(**{project_tables()[table]: project_id})
