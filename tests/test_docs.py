"""The manual lists what the product has, and its links lead somewhere."""

import argparse
import re
from pathlib import Path

import pytest
from django.core.management import BaseCommand, load_command_class
from drf_spectacular.generators import SchemaGenerator

from annotator.cli import COMMANDS

ROOT = Path(__file__).parent.parent
DOCS = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
REFERENCE = (ROOT / "docs/reference.md").read_text()


def in_reference(row):
    return re.findall(rf"^\| {row}", REFERENCE, re.M)


def options_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        if action.nargs == argparse.PARSER:
            for step in action.choices.values():
                yield from options_of(step)


def test_the_reference_lists_every_command():
    assert set(in_reference(r"`([a-z]+)[ `]")) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_lists_exactly_the_options_of(name):
    command = load_command_class("annotator", name)
    offered = set(options_of(command.create_parser("tagmend", name)))
    from_django = set(options_of(BaseCommand().create_parser("tagmend", name)))
    rows = in_reference(r"([a-z, ]+) \| (`--.*?) \|")
    cells = " ".join(options for names, options in rows if name in names.split(", "))
    assert set(re.findall(r"--[\w-]+", cells)) == offered - from_django


def test_the_reference_lists_every_setting():
    read = re.findall(r'\("([A-Z_]+)", ', (ROOT / "annotator/settings.py").read_text())
    assert set(in_reference(r"`TAGMEND_(\w+)`")) == set(read)


def test_the_reference_lists_every_endpoint(db):
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    listed = {
        (method.lower(), f"/api/v1/{path}".replace("~", "projects/{slug}"))
        for methods, path in in_reference(r"([A-Z, ]+) \| `(\S+)` \|")
        for method in methods.split(", ")
    }
    assert listed == {(method, path) for path, methods in paths.items() for method in methods}


def anchors(doc):
    headings = re.findall(r"^#+ (.*)", doc.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_every_link_leads_to_a_file_and_a_heading_of(doc):
    prose = re.sub(r"```.*?```|`[^`]*`", "", doc.read_text(), flags=re.S)
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = doc.parent / file if file else doc
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []
