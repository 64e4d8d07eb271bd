"""The kinds of job, and the function that does each.

The function takes the job and a progress callback, and writes its files to `job.folder`. It
returns a function that stores the result in the database: that runs in one transaction with
marking the job done, and only if this attempt still holds the job.
"""

from collections.abc import Callable

Store = Callable[[], object]

KINDS = {
    "import": "tasks.importing.utterances",
    "import.calls": "tasks.importing.calls",
    "scan.fast": "tasks.scan.scan_fast",
    "scan.fold": "tasks.scan.predict_fold",
    "scan.gather": "tasks.scan.gather_folds",
    "distil.teacher": "tasks.distil.train_teacher",
    "distil.label": "tasks.distil.label_shard",
    "distil.student": "tasks.distil.train_student",
    "insights.adapt": "tasks.insights.adapt",
    "insights.analyse": "tasks.insights.analyse",
    "train": "tasks.train.train",
    "evaluate": "tasks.evaluate.evaluate",
    "hold-out": "tasks.reshape.hold_out_test",
    "erase": "tasks.reshape.erase",
    "phrases": "tasks.phrases.count",
    "pre-label": "tasks.pre_label.pre_label",
}


def store_nothing() -> None:
    """For a job whose files are its whole result."""
