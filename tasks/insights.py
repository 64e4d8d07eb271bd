"""The jobs of call insights."""

import json
from dataclasses import asdict

from django.conf import settings

from annotator.models import Analysis, Job
from annotator.services import serving
from annotator.services.insights import analyses
from annotator.services.insights.calls import to_central
from mlcore.insights import adaptation, analysis, scoring
from mlcore.insights.settings import InsightSettings, parse_weights
from mlcore.progress import Progress, portion
from tasks.kinds import Store, store_nothing

_EFFECT = "effect.json"


def adapt(job: Job, progress: Progress) -> Store:
    calls = [to_central(call) for call in job.project.calls.order_by("pk").iterator()]
    effect = adaptation.adapt(calls, settings.INSIGHTS_MODEL, job.folder, progress)
    (job.folder / _EFFECT).write_text(json.dumps(effect))
    return store_nothing


def analyse(job: Job, progress: Progress) -> Store:
    analyses.discard_old(job)
    row, encoder = Analysis(project=job.project), settings.INSIGHTS_MODEL
    if adapted := job.needs.first():
        row.adaptation = json.loads((adapted.folder / _EFFECT).read_text())
        encoder = str(adapted.folder)
    weights = parse_weights(job.options["weights"])
    chosen = InsightSettings(job.options["categories"], weights, encoder)

    calls = {call.pk: to_central(call) for call in job.project.calls.order_by("pk").iterator()}
    results = analysis.analyse(list(calls.values()), chosen, portion(progress, 0, 0.9))
    row.scores = scoring.score(list(calls.values()), results)
    data = [asdict(result) for result in results]
    progress(0.9, "Finding entities")
    if model := serving.model_in_use(job.project):
        sentences = [sentence for result in data for sentence in result["sentences"]]
        predictions = serving.predict(model, (sentence["text"] for sentence in sentences))
        for sentence, prediction in zip(sentences, predictions, strict=True):
            sentence["entities"] = prediction.spans
    analyses.write(row, list(zip(calls, data, strict=True)))
    return lambda: analyses.publish(row)
