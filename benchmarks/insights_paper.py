"""The paper's method as it is written, on the product's parses and sentence vectors."""

import math
from collections import Counter

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from mlcore.insights import casual, categories, intents, questions
from mlcore.insights.phrases import Vocabulary, find_phrases
from mlcore.insights.results import Category, Concept, Insights, Intent, MarkedSentence


def analyse(calls, transcripts, encoder, described, opening):
    """The paper does not say how many sentences open a call, so `opening` does."""
    chats, asked = _casual(transcripts, opening), questions.find_questions(transcripts)
    vocabulary = Vocabulary(transcripts)
    phrases = [find_phrases(t, c, vocabulary) for t, c in zip(transcripts, chats, strict=True)]
    texts = list({phrase.text for own in phrases for phrase in own})
    vectors = dict(zip(texts, encoder.encode(texts), strict=True))
    tags = _categories(transcripts, described, vocabulary)
    for n, (call, transcript) in enumerate(zip(calls, transcripts, strict=True)):
        said = [sentence.text for sentence in transcript.sentences]
        sentences = list(map(MarkedSentence, transcript.turns, said, chats[n], asked[n]))
        concepts = _concepts(phrases[n], vectors, vocabulary, len(said))
        wishes = _intents(transcript, chats[n], asked[n], concepts)
        yield Insights(call.id, sentences, concepts, wishes, tags[n])


def _casual(transcripts, opening):
    """Each call's opening sentences against as many others, on the six counts alone."""
    features = [casual.counts(transcript) for transcript in transcripts]
    openings = np.vstack([own[:opening] for own in features])
    rest = np.random.default_rng(0).permutation(np.vstack([own[opening:] for own in features]))
    rest = rest[: len(openings)]
    forest = RandomForestClassifier(random_state=0)
    forest.fit(np.vstack([openings, rest]), [1] * len(openings) + [0] * len(rest))
    flags = forest.predict_proba(np.vstack(features))[:, 1] > 0.9
    return np.split(flags, np.cumsum([len(own) for own in features])[:-1])


def _concepts(phrases, vectors, vocabulary, length):
    phrases = [p for p in phrases if np.mean([vocabulary.idf(w) for w in p.lemmas]) > 0.05]
    phrases.sort(key=lambda p: (len(p.text.split()) not in (2, 3), -len(p.mentions)))
    groups = []
    for phrase in phrases:
        like = (g for g in groups if vectors[g[0].text] @ vectors[phrase.text] > 0.75)
        if group := next(like, None):
            group.append(phrase)
        else:
            groups.append([phrase])
    concepts = []
    for group in groups:
        head = group[0]
        score = math.log1p(sum(len(phrase.mentions) for phrase in group))
        score += 0.3 * Counter(head.shape)["N"] + 0.3 * math.log(len(group))
        score += 0.5 * (1 - head.mentions[0][0] / length)
        concepts.append(Concept(head.text, score, {}, [], head.mentions))
    return sorted(concepts, key=lambda concept: -concept.score)[:10]


def _intents(transcript, chat, asked, concepts):
    patterns = np.array([intents.has_pattern(sentence) for sentence in transcript.sentences])
    mentions = [sentence for concept in concepts for sentence, _, _ in concept.mentions]
    boosts = np.bincount(mentions, minlength=len(chat)) + asked
    boosts += intents.summary(transcript.vectors, ~chat)
    segments = intents.segments(transcript, (patterns | asked) & ~chat, ~chat)
    found = [Intent(segment, "", 1 + boosts[segment].sum(), {}) for segment in segments]
    found.sort(key=lambda intent: -intent.score)
    drops = -np.diff([intent.score for intent in found[:6]] + [0])
    return found[: drops.argmax() + 1] if found else []


def _categories(transcripts, described, vocabulary):
    if not described:
        return [[] for _ in transcripts]

    def words(sentences):
        return [word for sentence in sentences for word in vocabulary.content(sentence)]

    documents = categories.select_features(list(map(words, categories.own_sentences(described))))
    scores = categories.word_similarity([words(t.sentences) for t in transcripts], documents)
    names = list(described)
    return [[Category(names[k], row[k], {}, []) for k in np.argsort(-row)[:3]] for row in scores]
