"""What a scan and the verdicts say about the labels that nobody has reviewed."""

from collections.abc import Iterator

import numpy as np

from annotator.models import Status, TrainedModel
from annotator.services import training
from annotator.services.labels import READ_BY_A_PERSON
from annotator.services.scan_order import UTTERANCE_IDS
from mlcore.corpus.utterance import Utterance
from mlcore.detect.ranker import Ranker
from mlcore.ner.prediction import as_running_text
from mlcore.ner.soft_labels import TagChances


def estimates(model: TrainedModel) -> Iterator[tuple[Utterance, TagChances | None]]:
    """Each utterance that the model trains on. Verdicts after its snapshot play no part."""
    scan = training.scan_for_soft_labels(model.project, model.snapshot.number, model.entity_types)
    places = {pk: place for place, pk in enumerate(np.load(scan.folder / UTTERANCE_IDS).tolist())}
    ranker = Ranker(scan.folder)
    ranker.learn(
        {
            places[pk]: utterance.spans or ()
            for pk, status, utterance in training.labelled_rows(model)
            if status in READ_BY_A_PERSON and pk in places
        }
    )
    for pk, status, utterance in training.labelled_rows(model):
        is_as_scanned = pk in places and utterance.spans == ranker.given_spans(places[pk])
        is_open = is_as_scanned and status == Status.UNREVIEWED
        yield as_running_text(utterance), ranker.tag_chances(places[pk]) if is_open else None
