"""What all of Tagmend's commands share."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import OperationalError
from django.forms import BooleanField

from annotator.cli import COMMANDS
from annotator.services import store
from annotator.services.options import Options
from mlcore.errors import InputError

_DJANGO_OPTIONS = ["--version", "--verbosity", "--settings", "--pythonpath", "--traceback"]


class TagmendCommand(BaseCommand):
    """Migrates the store first, and turns an InputError into a plain message and exit status 1."""

    # The checks import every page, which would double the start-up time.
    requires_system_checks: list[str] = []
    needs_store = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = self.help or f"{COMMANDS[subcommand]}."
        self.suppressed_base_arguments = {*_DJANGO_OPTIONS, "--no-color", "--force-color"}
        return super().create_parser(prog_name, subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.needs_store:
            store.migrate_if_needed()
        return super().execute(*args, **options)

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except InputError as error:
            sys.exit(f"tagmend: {error}")
        except OperationalError as error:
            sys.exit(f"tagmend: The database cannot be used: {error}")
        except BrokenPipeError:
            raise
        except OSError as error:
            sys.exit(f"tagmend: {error}")

    def say(self, message: str) -> None:
        """Tell the user something that is not the command's result."""
        self.stderr.write(message, style_func=str)


def add_options(parser: CommandParser, form: type[Options]) -> None:
    """One command-line option per field. The form checks the values."""
    for name, field in form(any_model=True).fields.items():
        option = f"--{name.replace('_', '-')}"
        if isinstance(field, BooleanField):
            parser.add_argument(option, action="store_true", help=str(field.help_text))
        else:
            choices = [key for key, _ in getattr(field, "choices", ()) if key] or None
            parser.add_argument(option, choices=choices, help=str(field.help_text))
