"""The options of a scan and of a training, checked in one way for the admin, API and commands."""

from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings

from annotator.models import Scan, TrainedModel
from mlcore.errors import InputError
from mlcore.ner.settings import DISTILBERT, ROBERTA

MAX_FOLDS = 20


def comma_separated(value: str) -> list[str]:
    return [part.strip() for part in value.split(",") if part.strip()]


class TypesField(forms.CharField):
    """Entity types, as a list or separated by commas."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return comma_separated(super().to_python(self.prepare_value(value)) or "")


class ModelField(forms.ChoiceField):
    def __init__(self, help_text: str) -> None:
        def offered() -> list[tuple[str, str]]:
            return [("", "Default"), *((name, name) for name in settings.OFFERED_MODELS)]

        super().__init__(choices=offered, help_text=help_text)


class AnyModelField(forms.CharField):
    def to_python(self, value: Any) -> str:
        name = super().to_python(value) or ""
        # The worker that loads it may have started in another folder.
        return str(Path(name).resolve()) if name and Path(name).is_dir() else name


class Options(forms.Form):
    """Every option may be left out, which gives its default."""

    def __init__(self, *args: Any, any_model: bool = False, **kwargs: Any) -> None:
        """`any_model` is for the command line, where any name or folder is allowed."""
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if any_model and isinstance(field, ModelField):
                self.fields[name] = AnyModelField(max_length=500, help_text=field.help_text)
            self.fields[name].required = False

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            problems = (f"{name}: {errors[0]}" for name, errors in self.errors.items())
            raise InputError(" ".join(problems))
        return {
            k: v for k, v in self.cleaned_data.items() if v is not False and v not in (None, "", [])
        }


class QueueOptions(Options):
    types = TypesField(help_text="Queue only suspects of these entity types, such as ORG,PROD.")
    threshold = forms.FloatField(
        help_text="Queue only gaps above this, in log-probability. Default: 2.0 for the paper "
        "method, and none for the fast one."
    )


class FineTuningOptions(Options):
    model = ModelField(f"The pretrained model to start from. Training's default: {DISTILBERT}.")
    epochs = forms.IntegerField(
        min_value=1, max_value=100, help_text="Default: 5, or more for a very small project."
    )
    batch_size = forms.IntegerField(
        min_value=1, max_value=4096, help_text="Default: 64, or less for a small project."
    )
    learning_rate = forms.FloatField(min_value=1e-8, max_value=1, help_text="Default: 1e-4.")
    max_tokens = forms.IntegerField(
        min_value=16,
        max_value=512,
        help_text="Longer utterances are read in overlapping windows. Default: 200.",
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, help_text="Default: 0.")


class ScanOptions(FineTuningOptions, QueueOptions):
    field_order = ["method", "types", "threshold", "folds"]

    method = forms.ChoiceField(
        choices=Scan.Method.choices,
        help_text="The fast method, the default, learns from verdicts. The paper method fine-tunes "
        "BERT on every fold; epochs, batch size, learning rate and max tokens apply only to it.",
    )
    folds = forms.IntegerField(min_value=2, max_value=MAX_FOLDS, help_text="Default: 5.")


class TrainingOptions(FineTuningOptions):
    field_order = ["labels"]

    labels = forms.ChoiceField(
        choices=[("", "Original and current"), *TrainedModel.Labels.choices],
        help_text="Train on the labels as they were imported, or as they are now. Default: both. "
        "Soft is the current labels, with the scan's estimates for those not yet reviewed.",
    )
    seeds = forms.IntegerField(
        min_value=1,
        max_value=10,
        help_text="Train this many models, with seeds counting up from the first. Default: 1.",
    )
    distil = forms.BooleanField(
        help_text="First learn from a teacher's labels on the unlabeled split."
    )
    teacher = ModelField(f"The model to distil from. Default: {ROBERTA}.")
