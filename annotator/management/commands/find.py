from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings as site
from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand, add_options
from annotator.management.files import add_file_options, file_options
from annotator.management.progress import shown_progress
from annotator.services.options import QueueOptions, ScanOptions
from mlcore.detect.settings import FastSettings
from mlcore.errors import InputError

_SETTINGS = ("model", "folds", "seed")


class FindOptions(QueueOptions):
    limit = forms.IntegerField(min_value=1, help_text="How many errors to list. Default: 50.")
    model, folds, seed = (ScanOptions.base_fields[name] for name in _SETTINGS)


class Command(TagmendCommand):
    needs_store = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_options(parser, FindOptions)
        style = parser.add_mutually_exclusive_group()
        for name in ("json", "csv"):
            style.add_argument(
                f"--{name}", dest="style", action="store_const", const=name, help=f"write {name}"
            )
        parser.add_argument("--output", type=Path, help="a file; .json or .csv sets the style")
        add_file_options(parser)

    def handle(self, *, file: Path, style: str | None, output: Path | None, **options: Any) -> None:
        from mlcore.detect import find, listing  # Imports scipy, which --help does not need.

        chosen = FindOptions(options, any_model=True).chosen()
        settings = {name: chosen.pop(name) for name in _SETTINGS if name in chosen}
        if site.SCAN_MODEL:
            settings.setdefault("model", site.SCAN_MODEL)
        if output:
            _check_output(output, file)
            style = style or output.suffix.lower().lstrip(".")
        with shown_progress() as progress:
            errors = find.find_errors(
                file,
                settings=FastSettings(**settings),
                file_options=file_options(options),
                progress=progress,
                **chosen,
            )
        styles = {"json": listing.as_json, "csv": listing.as_csv}
        text = styles.get(style or "", listing.as_table)(errors)
        if output:
            output.write_text(text, encoding="utf-8", newline="")
        else:
            self.stdout.write(text, ending="")


def _check_output(output: Path, file: Path) -> None:
    """Before the scan, so that a slip costs neither minutes nor the data."""
    if output.exists() and output.samefile(file):
        raise InputError("The output would overwrite the file that is scanned. Name another.")
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: name a file in a folder that exists.")
