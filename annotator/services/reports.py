"""Reading the scores: before and after, and any two models side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Max

from annotator.models import Evaluation, Project, SplitName, TrainedModel, Utterance
from annotator.services import evaluations
from mlcore.corpus.spans import Spans
from mlcore.ner.comparison import Row, compare
from mlcore.ner.outcomes import Outcomes


class Flip(NamedTuple):
    """A test utterance that one model gets right and the other does not."""

    utterance: Utterance
    wrong_answer: Spans


@dataclass(frozen=True)
class Comparison:
    """Each side is one model, or several seeds of it with the chosen one first."""

    first: Sequence[Evaluation]
    second: Sequence[Evaluation]

    @cached_property
    def _outcomes(self) -> list[list[Outcomes]]:
        return [[Outcomes.load(e.folder) for e in side] for side in (self.first, self.second)]

    @cached_property
    def rows(self) -> list[Row]:
        return compare(*self._outcomes)

    @property
    def overall(self) -> Row:
        return self.rows[-1]

    @property
    def models(self) -> list[TrainedModel]:
        return list(dict.fromkeys(e.model for e in (*self.first, *self.second)))

    @property
    def other_differences(self) -> list[str]:
        """What, besides the labels, sets the two sides apart."""
        one, other = self.first[0].model, self.second[0].model
        names = [name for name, value in one.settings.items() if other.settings[name] != value]
        names += ["teacher"] * (one.teacher != other.teacher)
        names += ["soft labels"] * (
            (one.labels == one.Labels.SOFT) != (other.labels == other.Labels.SOFT)
        )
        names += ["number of training utterances"] * (
            one.utterances + one.added != other.utterances + other.added
        )
        return [name.replace("_", " ") for name in names]

    def confusions(self) -> Iterator[tuple[TrainedModel, list[str], list[tuple[str, list[int]]]]]:
        """For each side: its model, the names of the columns, and the named rows."""
        for side, outcomes in zip((self.first, self.second), self._outcomes, strict=True):
            names = [*outcomes[0].types.tolist(), "No span"]
            yield (
                side[0].model,
                names,
                list(zip(names, outcomes[0].confusion.tolist(), strict=True)),
            )

    def flipped(self, *, became_right: bool) -> list[int]:
        """The places of the utterances that only the second side, or only the first, gets right."""
        first, second = (outcomes[0].is_right for outcomes in self._outcomes)
        places: list[int] = ((first != second) & (second == became_right)).nonzero()[0].tolist()
        return places

    def flips(self, places: Sequence[int]) -> list[Flip]:
        first, second = (outcomes[0] for outcomes in self._outcomes)
        ids = first.ids[list(places)].tolist()
        rows = Utterance.objects.in_bulk(ids)
        return [
            Flip(rows[pk], (first if second.is_right[place] else second).predicted(place))
            for pk, place in zip(ids, places, strict=True)
            if pk in rows
        ]


class Scoreboard:
    """Every model's scores on one version of the test labels: the newest that has been scored."""

    def __init__(self, project: Project) -> None:
        scored = Evaluation.objects.filter(model__in=evaluations.scoreable(project))
        version = scored.aggregate(newest=Max("test_version", default=0))["newest"]
        newest = scored.filter(test_version=version).select_related(
            "model__project", "model__snapshot"
        )
        self.evaluations = list(newest.order_by("model__requested_at"))
        test = project.splits.get(name=SplitName.TEST)
        self.is_outdated = bool(self.evaluations) and version < test.version
        self.test_labels_note = ""
        if self.is_outdated:
            self.test_labels_note = (
                "The test labels have changed. These scores are on the old ones."
            )
        elif scored.filter(test_version__lt=version).exists():
            self.test_labels_note = "The test labels changed, so every model was scored again."
        self.after = self._newest(TrainedModel.Labels.CURRENT)
        self.before = self._newest(TrainedModel.Labels.ORIGINAL, like=self.after)

    def of_model(self, pk: int) -> Evaluation | None:
        return next((e for e in self.evaluations if e.model_id == pk), None)

    def compare(self, first: Evaluation, second: Evaluation, *, pooled: bool = True) -> Comparison:
        """With `pooled`, over all the seeds that both sides were trained with."""
        ones, others = self._seeds(first), self._seeds(second)
        shared = sorted(ones.keys() & others.keys(), key=lambda seed: ones[seed] != first)
        is_paired = first.model.settings["seed"] == second.model.settings["seed"]
        if pooled and is_paired:
            return Comparison([ones[seed] for seed in shared], [others[seed] for seed in shared])
        return Comparison([first], [second])

    def before_and_after(self) -> Comparison | None:
        """With only one side trained, that side stands on both."""
        first, second = self.before or self.after, self.after or self.before
        return self.compare(first, second) if first and second else None

    def aids(self) -> dict[str, Comparison]:
        """The newest model with each aid, beside the one that had the same review without it.

        They are shown apart, so that nobody credits their gain to the review.
        """
        aided = {e.model.aid: e for e in self.evaluations if e.model.aid}
        twins = {aid: self._plain_twin(e.model) for aid, e in aided.items()}
        return {aid: self.compare(twin, aided[aid]) for aid, twin in twins.items() if twin}

    def f1_by_reviewed(self) -> list[tuple[float, float]]:
        """F1 against the share reviewed, for the models that were trained like the newest."""
        newest = self.after or self.before
        points: dict[float, list[float]] = {}
        for evaluation in self.evaluations:
            model = evaluation.model
            # Its gain would be credited to no review at all.
            is_misplaced = model.labels == model.Labels.CURRENT and not model.reviewed
            if (
                newest
                and _recipe(model) == _recipe(newest.model)
                and not (model.added or is_misplaced)
            ):
                share = model.reviewed / model.utterances
                points.setdefault(share, []).append(evaluation.scores["overall"]["f1"])
        return sorted((share, sum(f1s) / len(f1s)) for share, f1s in points.items())

    def caveats(self) -> list[str]:
        """What must be said beside the scores before and after, wherever they are shown."""
        said = [self.test_labels_note] if self.test_labels_note else []
        comparison = self.before_and_after()
        if others := ", ".join(comparison.other_differences if comparison else []):
            said.append(
                f"The models also differ in {others}: the change is not the review's alone."
            )
        return said

    def as_dict(self) -> dict[str, Any]:
        """The newest single model of each kind, as `tagmend report --json` prints it."""
        sides = {"before": self.before, "after": self.after}
        sides |= {aid: comparison.second[0] for aid, comparison in self.aids().items()}
        scores = {name: e and {**e.scores, "model": e.model_id} for name, e in sides.items()}
        return scores | ({"caveats": self.caveats()} if self.caveats() else {})

    def _newest(self, labels: str, like: Evaluation | None = None) -> Evaluation | None:
        """Among the newest labels, one with the settings and seed of `like` comes first."""
        found = [e for e in self.evaluations if e.model.labels == labels and not e.model.aid]
        if found and like:
            wanted = found[-1].model.labels_version, like.model.settings
            found += [e for e in found if (e.model.labels_version, e.model.settings) == wanted]
        return found[-1] if found else None

    def _plain_twin(self, aided: TrainedModel) -> Evaluation | None:
        """Labels can change with no change in the counts, by an import or a phrase fix."""
        alike = (
            e
            for e in self.evaluations
            if not e.model.aid
            and _review(e.model) == _review(aided)
            and e.model.labels_version <= aided.snapshot.number
        )
        return max(alike, key=lambda e: e.model.labels_version, default=None)

    def _seeds(self, evaluation: Evaluation) -> dict[int, Evaluation]:
        def kind(model: TrainedModel) -> object:
            return model.labels, model.labels_version, _recipe(model)

        alike = (e for e in self.evaluations if kind(e.model) == kind(evaluation.model))
        return {e.model.settings["seed"]: e for e in alike}


def _recipe(model: TrainedModel) -> object:
    return {**model.settings, "seed": None}, model.aid, model.teacher


def _review(model: TrainedModel) -> object:
    """What a model shares with its plain twin."""
    is_original = model.labels == model.Labels.ORIGINAL
    return is_original, model.utterances, model.reviewed, model.added, *model.settings.values()


def table(comparison: Comparison, titles: Sequence[str]) -> list[list[str]]:
    """The paper's Table 3 in points, with a header row. One title gives the first side alone."""
    measures = [f"{measure} {title}" for title in titles for measure in ("P", "R", "F1")]
    rows = [["type", "support", *measures, "change", "95% from", "to", "reading"]]
    for row in comparison.rows:
        figures = (*row.first, *row.second, row.difference, row.low, row.high)
        points = [f"{100 * figure:z.2f}" for figure in figures]
        rows.append([row.type or "Overall", str(row.support), *points, row.reading])
    return rows if len(titles) > 1 else [row[: 2 + len(measures)] for row in rows]
