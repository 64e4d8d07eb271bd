"""The stages of distillation that come before fine-tuning the student on the real labels."""

from dataclasses import replace
from itertools import chain

import numpy as np

from annotator.models import Job, TrainedModel
from annotator.services import training
from mlcore.ner.distillation import pseudo_examples, pseudo_label
from mlcore.ner.settings import TrainingSettings
from mlcore.ner.training import fine_tune
from mlcore.progress import Progress
from tasks.kinds import Store, store_nothing
from tasks.train import load, train_on_labels

_PSEUDO_LABELS = "pseudo-labels.npy"


def train_teacher(job: Job, progress: Progress) -> Store:
    model = TrainedModel.objects.get(jobs=job)
    train_on_labels(job, model, load(model, model.teacher), progress)
    return store_nothing


def label_shard(job: Job, progress: Progress) -> Store:
    model = TrainedModel.objects.get(jobs=job)
    teacher = load(model, str(job.needs.get().folder))
    texts = training.unlabelled_texts(model, job.options["shard"])
    np.save(job.folder / _PSEUDO_LABELS, pseudo_label(teacher, texts, progress))
    return store_nothing


def train_student(job: Job, progress: Progress) -> Store:
    model = TrainedModel.objects.get(jobs=job)
    settings = replace(TrainingSettings(**model.settings), epochs=training.STUDENT_EPOCHS)
    student = load(model, settings.model)
    shards = sorted(job.needs.all(), key=lambda shard: shard.options["shard"])
    examples = pseudo_examples(
        student,
        chain.from_iterable(training.unlabelled_texts(model, s.options["shard"]) for s in shards),
        [np.load(shard.folder / _PSEUDO_LABELS, mmap_mode="r") for shard in shards],
    )
    fine_tune(student, examples, settings, progress, checkpoint_file=job.checkpoint_file)
    student.save(job.folder)
    return store_nothing
