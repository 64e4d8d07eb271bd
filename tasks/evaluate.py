"""The job that scores models on the test labels as they are now."""

from collections.abc import Sequence

from annotator.models import Evaluation, Job, SplitName, TrainedModel
from annotator.services import evaluations
from annotator.services.snapshots import Labelled
from mlcore.corpus.spans import Spans
from mlcore.corpus.utterance import Utterance
from mlcore.errors import InputError
from mlcore.ner.metrics import score
from mlcore.ner.outcomes import Outcomes
from mlcore.ner.prediction import predict
from mlcore.progress import Progress, portion
from tasks.kinds import Store


def evaluate(job: Job, progress: Progress) -> Store:
    test = job.project.splits.get(name=SplitName.TEST)
    rows = list(Labelled(test, test.version).rows())
    if not rows:
        raise InputError("The test split has no labels. Import a labelled file into it.")
    ids, gold = [pk for pk, _, _ in rows], [utterance for _, _, utterance in rows]
    models = list(evaluations.unscored(job.project, test.version))
    results = []
    for done, model in enumerate(models):
        share = portion(progress, done / len(models), (done + 1) / len(models))
        predicted = _remembered(model, ids) or _predicted(model, gold, share)
        evaluation = Evaluation(
            model=model,
            test_version=test.version,
            scores=score(gold, predicted),
            artefact=f"{job.artefact}/model-{model.pk}",
        )
        evaluation.folder.mkdir()
        Outcomes.of(ids, gold, predicted).save(evaluation.folder)
        results.append(evaluation)
    return lambda: Evaluation.objects.bulk_create(results, ignore_conflicts=True)


def _remembered(model: TrainedModel, ids: list[int]) -> list[Spans] | None:
    """When only the test labels have changed, the model's earlier answers still hold."""
    earlier = model.evaluations.order_by("pk").last()
    outcomes = Outcomes.load(earlier.folder) if earlier else None
    if outcomes is None or outcomes.ids.tolist() != ids:
        return None
    return [outcomes.predicted(place) for place in range(len(ids))]


def _predicted(model: TrainedModel, gold: Sequence[Utterance], progress: Progress) -> list[Spans]:
    from tasks.train import load  # Imports torch, which scoring again does not need.

    predicted = []
    for prediction in predict(load(model, str(model.folder)), (u.text for u in gold)):
        predicted.append(prediction.spans)
        progress(len(predicted) / len(gold), str(model).capitalize())
    return predicted
