"""Launching the training of models."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.conf import settings as site
from django.db.models import Max
from django.utils import timezone

from annotator.models import (
    Change,
    Job,
    Project,
    Scan,
    Split,
    SplitName,
    Status,
    TrainedModel,
)
from annotator.services import jobs, reshaping, snapshots
from annotator.services.labels import locked
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError
from mlcore.ner.settings import DISTILBERT, PAPER_EPOCHS, ROBERTA, TrainingSettings

Labels = TrainedModel.Labels
SHARD_SIZE = 10_000
# Passes over the pseudo-labelled text, which is usually many times the labelled text.
STUDENT_EPOCHS = 2


def launch(
    project: Project,
    *,
    labels: str = "",
    seed: int = 0,
    seeds: int = 1,
    distil: bool = False,
    teacher: str = "",
    **options: Any,
) -> list[TrainedModel]:
    """The options are those of `options.TrainingOptions`.

    A model with the same labels and settings is reused, or resumed if it was stopped.
    """
    teacher = teacher or (ROBERTA if distil else "")
    kinds = [(labels or Labels.CURRENT, teacher)]
    if teacher or labels == Labels.SOFT:
        # Its plain twin, so that what the aid adds can be told from what the review did.
        kinds.insert(0, (Labels.ORIGINAL if labels == Labels.ORIGINAL else Labels.CURRENT, ""))
    elif not labels:
        kinds.insert(0, (Labels.ORIGINAL, ""))
    options = {"model": site.TRAIN_MODEL or DISTILBERT, **options}
    with locked(project):
        return [
            _launch_one(project, side, TrainingSettings(seed=seed + offset, **options), its_teacher)
            for offset in range(seeds)
            for side, its_teacher in kinds
        ]


def retrain(project: Project) -> list[TrainedModel]:
    """Before and after, with the settings that were last used on the current labels."""
    newest = project.trained_models.filter(labels=Labels.CURRENT).exclude(artefact="")
    last = newest.order_by("requested_at").last()
    return launch(project, **(last.settings if last else {}))


def labelled_rows(model: TrainedModel) -> Iterator[tuple[int, str, Utterance]]:
    """What the model is trained on. Labels that people gave in the unlabeled split count too."""
    original = model.labels == Labels.ORIGINAL
    for name in (SplitName.TRAIN, SplitName.UNLABELED):
        split = model.project.splits.get(name=name)
        rows = snapshots.Labelled(split, model.snapshot.number, original).rows()
        yield from (row for row in rows if name == SplitName.TRAIN or row[1] != Status.UNREVIEWED)


def labelled_utterances(model: TrainedModel) -> Iterator[Utterance]:
    return (utterance for _, _, utterance in labelled_rows(model))


def scan_for_soft_labels(project: Project, version: int, types: list[str]) -> Scan:
    """The newest fast scan of the training split that knows nothing later than `version`.

    One from before a hold-out has learned from the test split, and would pass that on.
    """
    scans = project.scans.filter(method=Scan.Method.FAST, split__name=SplitName.TRAIN)
    span = reshaping.held_out_at(project), version
    usable = scans.filter(is_pruned=False, snapshot__number__range=span).exclude(artefact="")
    scan = usable.order_by("pk").last()
    if scan is None or sorted(scan.entity_types) != sorted(types):
        raise InputError("Soft labels need a fast scan with today's splits and types. Scan first.")
    return scan


def unlabelled_texts(model: TrainedModel, shard: int) -> Iterator[str]:
    split = model.project.splits.get(name=SplitName.UNLABELED)
    positions = range(shard * SHARD_SIZE, (shard + 1) * SHARD_SIZE)
    rows = snapshots.read(split, model.snapshot.number, positions=positions)
    return (utterance.text for _, status, utterance in rows if status == Status.UNREVIEWED)


def _launch_one(
    project: Project, side: str, settings: TrainingSettings, teacher: str
) -> TrainedModel:
    train = project.splits.get(name=SplitName.TRAIN)
    unlabeled = project.splits.get(name=SplitName.UNLABELED)
    if not (train.size and project.entity_types):
        raise InputError("The training split has no entities. Import a labelled file first.")
    identity = {
        "labels": side,
        "labels_version": _labels_version(train, unlabeled, side, distilled=bool(teacher)),
        "settings": asdict(settings),
        "teacher": teacher,
    }
    if model := project.trained_models.filter(**identity).first():
        model.requested_at = timezone.now()
        model.save(update_fields=["requested_at"])
        for job in model.jobs.filter(kind="train"):
            jobs.retry(job)
        return model
    snapshot, is_original = snapshots.take(project), side == Labels.ORIGINAL
    if side == Labels.SOFT:
        scan_for_soft_labels(project, snapshot.number, project.entity_types)
    model = project.trained_models.create(
        snapshot=snapshot,
        entity_types=sorted(project.entity_types),
        utterances=train.size,
        reviewed=0 if is_original else train.count_reviewed(),
        added=0 if is_original else unlabeled.settled.count(),
        **identity,
    )
    needs = [_enqueue_distillation(model)] if teacher else []
    jobs.enqueue(project, "train", f"Training on the {side} labels", model=model, needs=needs)
    return model


def _labels_version(train: Split, unlabeled: Split, side: str, *, distilled: bool) -> int:
    if side != Labels.ORIGINAL:
        version = max(train.version, unlabeled.version if unlabeled.settled.exists() else 0)
    else:
        reshapings = train.project.changes.filter(reason__in=Change.RESHAPING)
        changes = snapshots.imports_into(train) | reshapings
        version = changes.aggregate(newest=Max("number", default=0))["newest"]
    return max(version, unlabeled.version if distilled else 0)


def _enqueue_distillation(model: TrainedModel) -> Job:
    """The stages before fine-tuning. Returns the last of them."""
    size = model.project.splits.get(name=SplitName.UNLABELED).size
    if not size:
        raise InputError("Distilling needs text in the unlabeled split. Import some first.")

    def enqueue(kind: str, title: str, **fields: Any) -> Job:
        return jobs.enqueue(model.project, kind, title, model=model, **fields)

    # The weights are rough shares of the work, where fine-tuning the student is 1.
    ratio = size / model.utterances
    teacher = enqueue("distil.teacher", "Training the teacher", weight=2)
    count = math.ceil(size / SHARD_SIZE)
    shards = [
        enqueue(
            "distil.label",
            f"Pseudo-labelling, part {shard + 1} of {count}",
            options={"shard": shard},
            needs=[teacher],
            weight=0.13 * ratio / count,
        )
        for shard in range(count)
    ]
    weight = STUDENT_EPOCHS / PAPER_EPOCHS * ratio
    return enqueue("distil.student", "Training on the pseudo-labels", needs=shards, weight=weight)
