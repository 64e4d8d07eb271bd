"""The jobs of call insights."""

import json
from dataclasses import asdict
from typing import Any

from django.conf import settings
from more_itertools import chunked

from annotator.models import Job, TrainedModel
from annotator.services import serving
from annotator.services.insights import analyses, calls
from mlcore.insights import adaptation, analysis, scoring
from mlcore.insights.settings import InsightSettings, parse_weights
from mlcore.progress import Progress, portion
from tasks.kinds import Store, store_nothing

_EFFECT = "effect.json"
# Short transactions, so that review goes on.
_CALLS_PER_WRITE = 200


def adapt(job: Job, progress: Progress) -> Store:
    given = list(calls.read(job.project).values())
    effect = adaptation.adapt(given, settings.INSIGHTS_MODEL, job.folder, progress)
    (job.folder / _EFFECT).write_text(json.dumps(effect))
    return store_nothing


def analyse(job: Job, progress: Progress) -> Store:
    analyses.discard_old(job)
    encoder, effect = settings.INSIGHTS_MODEL, None
    if adapted := job.needs.first():
        encoder, effect = str(adapted.folder), json.loads((adapted.folder / _EFFECT).read_text())
    weights = parse_weights(job.options["weights"])
    chosen = InsightSettings(job.options["categories"], weights, encoder)

    given, model = calls.read(job.project), serving.model_in_use(job.project)
    share = 0.7 if model else 0.95
    results = analysis.analyse(list(given.values()), chosen, portion(progress, 0, share))
    scores = scoring.score(list(given.values()), results)
    row = analyses.start(job.project, scores=scores, adaptation=effect)
    for n, batch in enumerate(chunked(zip(given, results, strict=True), _CALLS_PER_WRITE)):
        progress(share + (1 - share) * n * _CALLS_PER_WRITE / len(given), "Storing the results")
        data = {key: asdict(result) for key, result in batch}
        if model:
            _add_entities(model, [s for result in data.values() for s in result["sentences"]])
        analyses.write(row, data)
    return lambda: analyses.publish(row)


def _add_entities(model: TrainedModel, sentences: list[dict[str, Any]]) -> None:
    predictions = serving.predict(model, (sentence["text"] for sentence in sentences))
    for sentence, prediction in zip(sentences, predictions, strict=True):
        sentence["entities"] = prediction.spans
