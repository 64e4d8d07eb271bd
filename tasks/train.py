"""The job that trains a model on a project's labels, and readies it for serving."""

import json
import time
from collections.abc import Callable
from itertools import chain, islice

from annotator.models import Job, SplitName, TrainedModel
from annotator.services import evaluations, training
from annotator.services.snapshots import Labelled
from mlcore.corpus.tags import tag_set
from mlcore.corpus.utterance import Utterance
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import to_examples
from mlcore.ner.metrics import overall_f1
from mlcore.ner.onnx_export import check_exportable, export_for_serving
from mlcore.ner.prediction import as_running_text
from mlcore.ner.settings import TrainingSettings
from mlcore.ner.soft_labels import soften
from mlcore.ner.training import fine_tune
from mlcore.progress import Progress, portion
from tasks.kinds import Store
from tasks.soft_labels import estimates

_CHECKED_UTTERANCES = 1000


def train(job: Job, progress: Progress) -> Store:
    model = TrainedModel.objects.get(jobs=job)
    student = job.needs.first()
    classifier = load(model, str(student.folder) if student else model.settings["model"])
    dev = list(Labelled(model.project.splits.get(name=SplitName.DEV), model.snapshot.number))
    check_exportable(classifier, job.folder)
    # On disk, because a resumed run does not repeat its earlier epochs.
    log_file = job.checkpoint_file.with_name("epochs.json")
    dev_f1, seconds = json.loads(log_file.read_text() if log_file.exists() else "[[], 0]")
    started = time.monotonic() - seconds

    def note_epoch(epoch: int) -> None:
        dev_f1[epoch - 1 :] = [overall_f1(classifier, dev)] if dev else []
        log_file.write_text(json.dumps([dev_f1, time.monotonic() - started]))

    model.schedule = train_on_labels(job, model, classifier, portion(progress, 0, 0.95), note_epoch)
    earlier_stages = model.jobs.filter(state=Job.State.DONE)
    model.seconds = time.monotonic() - started + sum(stage.seconds for stage in earlier_stages)
    progress(0.95, "Preparing it for serving")
    check = export_for_serving(classifier, job.folder, _sample(model, dev))
    model.artefact, model.dev_f1, model.serving_check = job.artefact, dev_f1, check._asdict()

    def store() -> None:
        model.save(update_fields=["artefact", "seconds", "schedule", "dev_f1", "serving_check"])
        evaluations.refresh(model.project)

    return store


def load(model: TrainedModel, name: str) -> Classifier:
    """The weights `name`, with the tags and settings of `model`."""
    settings = TrainingSettings(**model.settings)
    tags = tag_set(model.entity_types)
    return Classifier(name, tags, max_tokens=settings.max_tokens, seed=settings.seed)


def train_on_labels(
    job: Job,
    model: TrainedModel,
    classifier: Classifier,
    progress: Progress,
    after_epoch: Callable[[int], None] = lambda epoch: None,
) -> tuple[int, int]:
    """Fine-tune on the labels of `model`, save to the job's folder, and return the schedule."""
    utterances = map(as_running_text, training.labelled_utterances(model))
    examples = to_examples(utterances, classifier.windower, classifier.tags)
    if model.labels == model.Labels.SOFT:
        examples = soften(examples, estimates(model), len(classifier.tags))
    settings = TrainingSettings(**model.settings)
    fine_tune(
        classifier,
        examples,
        settings,
        progress,
        after_epoch=after_epoch,
        checkpoint_file=job.checkpoint_file,
    )
    classifier.save(job.folder)
    return settings.schedule(len(examples.windows))


def _sample(model: TrainedModel, dev: list[Utterance]) -> list[Utterance]:
    """What int8 is checked on. Never the test split, which must not steer any choice."""
    stride = max(1, model.utterances // _CHECKED_UTTERANCES)
    spread = islice(training.labelled_utterances(model), 0, None, stride)
    return list(islice(chain(dev, spread), max(len(dev), _CHECKED_UTTERANCES)))
