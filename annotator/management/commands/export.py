import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import TagmendCommand
from annotator.management.progress import shown_progress
from annotator.models import SplitName
from annotator.services import exporting, projects
from mlcore.corpus.formats import FORMATS
from mlcore.progress import silent


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--split", choices=SplitName.values, default=SplitName.TRAIN.value)
        parser.add_argument(
            "--format",
            choices=FORMATS,
            default="",
            help="default: the one that --output ends in, or else that of the imported file",
        )
        parser.add_argument("--output", type=Path, help="default: standard output")
        parser.add_argument("--snapshot", type=int, help="as things stood at this snapshot")
        parser.add_argument(
            "--content",
            choices=exporting.CONTENTS,
            default="current",
            help="the current labels, the original ones, or the list of changes (csv or jsonl)",
        )

    def handle(self, *, project: str, output: Path | None, **options: Any) -> None:
        found = projects.find(project)
        # In a terminal that shows the file itself, a line of progress would land in the text.
        hidden = not output and sys.stdout.isatty()
        with nullcontext(silent) if hidden else shown_progress() as progress:
            export = exporting.export(
                found,
                options["split"],
                options["format"],
                content=options["content"],
                snapshot=options["snapshot"],
                file_name=output.name if output else "",
                progress=progress,
            )
            if output:
                _save(export.chunks, output)
            else:
                sys.stdout.buffer.writelines(export.chunks)
                sys.stdout.buffer.flush()


def _save(chunks: Iterable[bytes], path: Path) -> None:
    """An export that fails half way leaves an earlier file of that name as it was."""
    replaceable = path.is_file() and not path.is_symlink()
    draft = path.with_name(f".{path.name}.part") if replaceable or not path.exists() else path
    try:
        with draft.open("wb") as file:
            if replaceable:
                draft.chmod(path.stat().st_mode)
            file.writelines(chunks)
        draft.replace(path)
    finally:
        if draft != path:
            draft.unlink(missing_ok=True)
