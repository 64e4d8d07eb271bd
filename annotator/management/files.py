"""The options of every command that reads a file of utterances."""

from dataclasses import fields
from typing import Any

from django.core.management.base import CommandParser

from mlcore.corpus.formats import FORMATS, Options
from mlcore.corpus.offsets import UNITS


def add_file_options(parser: CommandParser) -> None:
    group = parser.add_argument_group("only for a file that is ambiguous")
    group.add_argument("--format", choices=FORMATS, default="")
    group.add_argument("--encoding", default="", help="such as utf-8 or cp1251")
    group.add_argument("--text-column", default="", help="the column or key of the tokens or text")
    group.add_argument("--tag-column", default="", help="the column or key of the tags or spans")
    group.add_argument("--offsets", choices=UNITS, default="", help="what a span's offsets count")
    group.add_argument("--tag-names", default="", help="what 0, 1, 2 stand for: O,B-PER,I-PER")


def file_options(options: dict[str, Any]) -> Options:
    return Options(**{field.name: options[field.name] for field in fields(Options)})
