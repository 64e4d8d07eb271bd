import json
from typing import Any

from django.core.management.base import CommandParser
from more_itertools import map_reduce

from annotator.management.base import TagmendCommand
from annotator.management.scores import wait_for_scores
from annotator.models import SplitName
from annotator.services import projects, reports
from annotator.services.reports import Comparison


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, project: str, as_json: bool, **_: Any) -> None:
        found = projects.find(project)
        board = wait_for_scores(found)
        if not found.splits.get(name=SplitName.TEST).size:
            self.say("There is no test split. Import one, or hold one out on the dashboard.")
        for caveat in board.caveats():
            self.say(caveat)
        if as_json:
            self.stdout.write(json.dumps(board.as_dict()))
            return
        if board.before and board.after:
            self._print(board.compare(board.before, board.after), ("before", "after"))
        elif comparison := board.before_and_after():
            self._print(comparison, ("before" if board.before else "after",))
        else:
            self.stdout.write(f"No scores yet. `tagmend train {project}` trains both models.")
        for aid, comparison in board.aids().items():
            self.stdout.write(f"\nThe gain from {aid}, apart from the review")
            self._print(comparison, ("without", "with"))

    def _print(self, comparison: Comparison, titles: tuple[str, ...]) -> None:
        alike = map_reduce(comparison.models, lambda m: m.description, lambda m: m.pk, sorted)
        models = "; ".join(f"{', '.join(map(str, ids))} ({what})" for what, ids in alike.items())
        self.stdout.write(f"\nModels: {models}")
        rows = reports.table(comparison, titles)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for name, *cells in rows:
            aligned = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
            self.stdout.write("  ".join([name.ljust(widths[0]), *aligned]))
