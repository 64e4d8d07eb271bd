"""All four parts, in order. The calls are analysed together, because each part learns from all."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlcore.insights.acts import find_acts
from mlcore.insights.calls import Call
from mlcore.insights.casual import find_casual, off_subject
from mlcore.insights.categories import find_categories
from mlcore.insights.concepts import rank_concepts, word_signals
from mlcore.insights.emphasis import find_emphasis
from mlcore.insights.encoder import Encoder, Vectors, unit
from mlcore.insights.grouping import group_concepts, group_intents
from mlcore.insights.intents import find_intents
from mlcore.insights.phrases import Vocabulary, find_phrases
from mlcore.insights.questions import find_questions
from mlcore.insights.results import Insights, MarkedSentence
from mlcore.insights.settings import CONCEPT_WEIGHTS, InsightSettings
from mlcore.insights.subjects import Meanings, Subject, find_subject
from mlcore.insights.transcripts import transcribe
from mlcore.progress import Progress, portion, silent

# Parses and sentence vectors take most of the memory, so only one batch has them at a time.
BATCH_CHARACTERS = 1_500_000


class _Gist(NamedTuple):
    """What is kept of a call, for the steps that compare it with all others."""

    result: Insights
    subject: Subject
    intents: list[Vectors]


def analyse(
    calls: Sequence[Call], settings: InsightSettings, progress: Progress = silent
) -> list[Insights]:
    progress(0, "Loading the encoder")
    encoder = Encoder(settings.encoder)
    meanings, weights = Meanings(encoder), CONCEPT_WEIGHTS | settings.weights
    results = [Insights(call.id) for call in calls]
    heard = [(c, r) for c, r in zip(calls, results, strict=True) if c.characters]
    count = min(len(heard), math.ceil(sum(call.characters for call in calls) / BATCH_CHARACTERS))
    gists: list[_Gist] = []
    for n in range(count):
        share = portion(progress, 0.98 * n / count, 0.98 * (n + 1) / count)
        # Every batch is a fair sample to learn from, however the calls are sorted.
        gists += _fill_in(heard[n::count], encoder, meanings, weights, share)

    progress(0.98, "Comparing the calls")
    tags = find_categories([g.subject for g in gists], settings.categories, meanings, encoder)
    for gist, own in zip(gists, tags, strict=True):
        gist.result.categories = own
    group_concepts([concept for result in results for concept in result.concepts])
    intents = [intent for gist in gists for intent in gist.result.intents]
    group_intents(intents, np.array([vector for gist in gists for vector in gist.intents]))
    return results


def _fill_in(
    batch: Sequence[tuple[Call, Insights]],
    encoder: Encoder,
    meanings: Meanings,
    weights: dict[str, float],
    progress: Progress,
) -> Iterator[_Gist]:
    transcripts = transcribe([call for call, _ in batch], encoder, portion(progress, 0, 0.7))
    emphasis = find_emphasis(transcripts, encoder, portion(progress, 0.7, 0.85))
    progress(0.85, "Finding casual talk and questions")
    acts = find_acts(transcripts, encoder)
    casual = find_casual(transcripts, acts)
    questions = find_questions(transcripts)
    vocabulary = Vocabulary(transcripts)
    skipped = list(map(off_subject, casual, acts))
    subjects = [find_subject(t, s, vocabulary) for t, s in zip(transcripts, skipped, strict=True)]
    meanings.add(subjects)

    for n, (transcript, (_, result)) in enumerate(zip(transcripts, batch, strict=True)):
        progress(0.92 + 0.08 * n / len(batch), "Finding concepts and intents")
        texts = [sentence.text for sentence in transcript.sentences]
        marks = transcript.turns, texts, casual[n].tolist(), questions[n].tolist()
        result.sentences = list(map(MarkedSentence, *marks))
        if phrases := find_phrases(transcript, skipped[n], vocabulary):
            by_word = word_signals(subjects[n], emphasis[n], vocabulary, meanings)
            result.concepts = rank_concepts(phrases, by_word, acts[n]["request"], meanings, weights)
        result.intents = find_intents(
            transcript, acts[n], casual[n], questions[n], subjects[n], result.concepts
        )
        vectors = [unit(transcript.vectors[i.sentences].sum(axis=0)) for i in result.intents]
        yield _Gist(result, subjects[n], vectors)
