"""All four parts, in order. The calls are analysed together, because each part learns from all."""

from collections.abc import Sequence

import numpy as np

from mlcore.insights.acts import find_acts
from mlcore.insights.calls import Call
from mlcore.insights.casual import find_casual, off_subject
from mlcore.insights.categories import find_categories
from mlcore.insights.concepts import rank_concepts
from mlcore.insights.encoder import Encoder, unit
from mlcore.insights.grouping import group_intents
from mlcore.insights.intents import find_intents
from mlcore.insights.phrases import Vocabulary, find_phrases
from mlcore.insights.questions import find_questions
from mlcore.insights.results import Insights, MarkedSentence
from mlcore.insights.settings import CONCEPT_WEIGHTS, InsightSettings
from mlcore.insights.subjects import Meanings, find_subject
from mlcore.insights.transcripts import Transcript, transcribe
from mlcore.progress import Progress, portion, silent


def analyse(
    calls: Sequence[Call], settings: InsightSettings, progress: Progress = silent
) -> list[Insights]:
    encoder = Encoder(settings.encoder)
    results = [Insights(call.id, [], [], [], []) for call in calls]
    transcripts = transcribe(calls, encoder, portion(progress, 0, 0.85))
    if heard := [n for n, transcript in enumerate(transcripts) if transcript.sentences]:
        pairs = [(transcripts[n], results[n]) for n in heard]
        fill_in(pairs, encoder, settings, portion(progress, 0.85, 1))
    return results


def fill_in(
    calls: Sequence[tuple[Transcript, Insights]],
    encoder: Encoder,
    settings: InsightSettings,
    progress: Progress = silent,
) -> None:
    transcripts = [transcript for transcript, _ in calls]
    progress(0, "Finding casual talk and questions")
    acts = find_acts(transcripts, encoder)
    casual = find_casual(transcripts, acts)
    questions = find_questions(transcripts)
    vocabulary = Vocabulary(transcripts)
    skipped = list(map(off_subject, casual, acts))
    subjects = [find_subject(t, s, vocabulary) for t, s in zip(transcripts, skipped, strict=True)]
    meanings = Meanings(subjects, encoder)
    categories = find_categories(subjects, settings.categories, vocabulary, meanings, encoder)
    weights = CONCEPT_WEIGHTS | settings.weights

    for n, (transcript, result) in enumerate(calls):
        progress(0.5 + 0.5 * n / len(calls), "Finding concepts and intents")
        texts = [sentence.text for sentence in transcript.sentences]
        marks = transcript.turns, texts, casual[n].tolist(), questions[n].tolist()
        result.sentences = list(map(MarkedSentence, *marks))
        phrases = find_phrases(transcript, skipped[n], vocabulary)
        result.concepts = rank_concepts(
            phrases, subjects[n], acts[n]["request"], vocabulary, meanings, weights
        )
        result.intents = find_intents(
            transcript, acts[n], casual[n], questions[n], subjects[n], result.concepts
        )
        result.categories = categories[n]

    intents = [intent for _, result in calls for intent in result.intents]
    sums = [t.vectors[i.sentences].sum(axis=0) for t, result in calls for i in result.intents]
    group_intents(intents, unit(np.array(sums)))
