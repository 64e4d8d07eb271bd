"""Opening the database, and bringing it up to date."""

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from mlcore.errors import InputError


def migrate_if_needed(database: str = DEFAULT_DB_ALIAS) -> None:
    # Under the lock, because two first commands may start together.
    settings.ARTEFACTS.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(settings.ARTEFACTS / "migrate.lock"):
        executor = MigrationExecutor(connections[database])
        loader = executor.loader
        if set(loader.applied_migrations) - set(loader.graph.nodes):
            raise InputError("A newer Tagmend wrote this store. Upgrade Tagmend to open it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", database=database, verbosity=0, skip_checks=True)
