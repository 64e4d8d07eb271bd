"""The model in use: choosing it, and tagging text with it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Project, Promotion, TrainedModel
from mlcore.errors import InputError

if TYPE_CHECKING:
    from mlcore.ner.prediction import Prediction, Tagger

MAX_TEXTS = 1000
MAX_CHARACTERS = 200_000


def promotions(project: Project) -> QuerySet[Promotion]:
    """Those that still stand, oldest first."""
    return Promotion.objects.filter(model__project=project, rolled_back_at=None).order_by("pk")


def model_in_use(project: Project) -> TrainedModel | None:
    """The promoted model, else the newest one that was trained on the current labels."""
    trained = project.trained_models.exclude(artefact="")
    if promotion := promotions(project).last():
        return trained.get(pk=promotion.model_id)
    # An aided model waits to be promoted, or the next round's would replace it unnoticed.
    plain = trained.filter(labels=TrainedModel.Labels.CURRENT, teacher="")
    return plain.order_by("requested_at").last()


def required_model(project: Project) -> TrainedModel:
    model = model_in_use(project)
    if model is None:
        raise InputError("No model is in use yet. Train one on the current labels, or promote one.")
    return model


def check_trained(model: TrainedModel) -> None:
    if not model.artefact:
        raise InputError(f"The training of {model} has not finished.")


def promote(model: TrainedModel, author: User | None) -> None:
    check_trained(model)
    standing = promotions(model.project).last()
    if standing is None or standing.model_id != model.pk:
        Promotion.objects.create(model=model, author=author)


def roll_back(project: Project) -> None:
    """Take back the newest promotion."""
    promotion = promotions(project).last()
    if promotion is None:
        raise InputError("No model has been promoted, so there is nothing to roll back.")
    promotion.rolled_back_at = timezone.now()
    promotion.save(update_fields=["rolled_back_at"])


def predict(model: TrainedModel, texts: Iterable[str]) -> Iterator["Prediction"]:
    from mlcore.ner import prediction  # With the one below, a third of a second to import.

    return prediction.predict(_loaded(model.folder), texts)


def predict_some(model: TrainedModel, texts: Sequence[str]) -> list["Prediction"]:
    """For a web request, which must not hold a server thread for long."""
    if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"Send at most {MAX_TEXTS:,} texts and {MAX_CHARACTERS:,} characters at a time."
        )
    return list(predict(model, texts))


@lru_cache(maxsize=3)
def _loaded(folder: Path) -> "Tagger":
    from mlcore.ner.served import ServedModel

    return ServedModel(folder)
