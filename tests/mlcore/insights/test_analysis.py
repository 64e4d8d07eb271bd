from collections import Counter, defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.demo.calls import CATEGORIES, generate
from mlcore.errors import InputError
from mlcore.insights import analysis, categories, grouping
from mlcore.insights.adaptation import adapt
from mlcore.insights.analysis import analyse
from mlcore.insights.calls import Call, Turn
from mlcore.insights.concepts import rank_concepts
from mlcore.insights.encoder import Encoder, unit
from mlcore.insights.parsing import parse, spoken
from mlcore.insights.phrases import Phrase
from mlcore.insights.questions import by_rules
from mlcore.insights.results import Category, Concept, Insights, Intent, MarkedSentence
from mlcore.insights.scoring import score
from mlcore.insights.settings import InsightSettings, parse_weights
from mlcore.insights.transcripts import Transcript
from tests.tiny_model import tiny_bert

REFUND = Call(
    "refund",
    [
        Turn("Hello! How can I help you?", "agent"),
        Turn("Hi there. I want a refund of the double charge. And it was on my invoice.", "Ann"),
        Turn("Could you give me your invoice number?", "agent"),
        Turn("It's 4471. Maria Lopez saw the double charge in Denver last week.", "Ann"),
        Turn("Thank you. Goodbye.", "agent"),
    ],
)


def run(calls, **options):
    return analyse(calls, InsightSettings(encoder=tiny_bert(), **options))


@pytest.fixture(scope="module")
def refund():
    # The emphasis of an untrained encoder is noise.
    return run([REFUND], weights={"emphasis": 0})[0]


@pytest.fixture(scope="module")
def corpus():
    return run(list(generate(40)), categories={name: [text] for name, text in CATEGORIES.items()})


def test_a_single_call_loses_its_greetings_and_keeps_its_business(refund):
    casual = [sentence.text for sentence in refund.sentences if sentence.casual]
    assert casual == ["Hello!", "Hi there.", "Thank you.", "Goodbye."]


def test_an_intent_is_the_callers_and_carries_on_from_a_conjunction(refund):
    assert (
        refund.intents[0].text == "I want a refund of the double charge. And it was on my invoice."
    )
    assert {refund.sentences[n].turn for i in refund.intents for n in i.sentences} <= {1, 3}


def test_concepts_are_phrases_without_names_places_or_times(refund):
    phrases = [concept.phrase for concept in refund.concepts]
    assert "double charge" in phrases[:3]
    assert not {"maria", "lopez", "denver", "week", "goodbye"} & set(" ".join(phrases).split())


def test_a_name_in_lower_case_is_no_concept_when_it_introduces_the_speaker():
    [result] = run([Call(1, [Turn("this is zara speaking i need a refund of the late fee")])])
    phrases = [concept.phrase for concept in result.concepts]
    assert "late fee" in phrases
    assert "zara" not in " ".join(phrases)


def test_a_score_is_the_sum_of_its_signals(corpus):
    for item in (*corpus[0].concepts, *corpus[0].intents, *corpus[0].categories):
        assert item.score == pytest.approx(sum(item.signals.values()), abs=0.001)


def test_mentions_point_at_the_phrase(refund):
    concept = next(c for c in refund.concepts if c.phrase == "double charge")
    said = [refund.sentences[n].text[start:end] for n, start, end in concept.mentions]
    assert said == ["double charge"] * 2


def test_a_short_phrase_heads_its_group_whichever_of_its_kin_rank_near_it():
    kin = {"fee": "N", "late fee": "AN", "refund of late fee": "NpAN"}
    words = ["fee", "late", "refund"]
    phrases = [
        Phrase(text, tuple(w for w in words if w in text), shape, Counter([text]), [(n, 0, 1)])
        for n, (text, shape) in enumerate(kin.items())
    ]
    meanings = SimpleNamespace(of=lambda lemmas: np.eye(3)[list(map(words.index, lemmas))])
    [concept] = rank_concepts(phrases, {}, np.zeros(3), meanings, defaultdict(int, position=1))
    assert (concept.phrase, concept.similar) == ("late fee", ["fee", "refund of late fee"])


def test_weights_change_the_signals(refund):
    [weighted] = run([REFUND], weights=parse_weights("position=0, pattern = 9"))
    assert all(concept.signals["position"] == 0 for concept in weighted.concepts)
    assert weighted.concepts[0].signals["pattern"] == 9 > refund.concepts[0].signals["pattern"]


@pytest.mark.parametrize("text", ["speed=1", "position", "position=nan", "position=-1"])
def test_a_bad_weight_names_the_signals(text):
    with pytest.raises(InputError, match="frequency, specificity"):
        parse_weights(text)


def test_speech_without_speakers_or_punctuation_gives_the_same_request():
    [result] = run([Call(1, [Turn(spoken(turn.text)) for turn in REFUND.turns])])
    assert "i want a refund" in result.intents[0].text
    assert [s.turn for s in result.sentences if s.question] == [0, 2]


def test_a_request_behind_a_greeting_is_never_casual():
    [result] = run([Call(1, [Turn("hi good morning thanks i need a refund")])])
    assert not result.sentences[0].casual


def test_openings_teach_a_greeting_that_no_example_has():
    calls = [replace(call, turns=[Turn("zdravo"), *call.turns[2:]]) for call in generate(40)]
    assert run(calls)[0].sentences[0].casual


def test_calls_are_tagged_with_the_words_that_caused_it(corpus):
    result = next(r for r in corpus if "refund" in r.intents[0].text)
    assert result.categories[0].name == "billing"
    assert {"refund", "invoice"} <= set(result.categories[0].words)


@pytest.mark.parametrize("sample", [100, 20])
def test_like_intents_are_grouped_under_the_most_typical(monkeypatch, sample):
    monkeypatch.setattr(grouping, "SAMPLE", sample)
    places = {
        "refund": [1, 0, 0],
        "money back": [1, 0.3, 0],
        "repay": [1, -0.3, 0],
        "late": [0, 0, 1],
    }
    intents = [Intent([0], text, 1, {}) for text in list(places) * 10]
    grouping.group_intents(intents, unit(np.array([places[i.text] for i in intents])))
    assert [intent.group for intent in intents] == ["refund", "refund", "refund", "late"] * 10


def test_wordings_of_one_concept_share_a_group_across_calls():
    texts = ["i need to renew my permit", "i must renew the permit", "please renew the permit"]
    results = run([Call(n, [Turn(text)]) for n, text in enumerate(texts)], weights={"pattern": 9})
    assert results[0].concepts[0].phrase == "renew my permit"
    assert {result.concepts[0].group for result in results} == {"renew the permit"}


def test_many_calls_are_read_in_batches_and_compared_as_a_whole(monkeypatch, corpus):
    sizes, transcribe = [], analysis.transcribe

    def counted(calls, *more):
        sizes.append(len(calls))
        return transcribe(calls, *more)

    calls = list(generate(40))
    monkeypatch.setattr(analysis, "transcribe", counted)
    monkeypatch.setattr(analysis, "BATCH_CHARACTERS", sum(c.characters for c in calls) // 2 + 1)
    results = run(calls, categories={name: [text] for name, text in CATEGORIES.items()})
    assert sizes == [20, 20]
    for batched, whole in zip(results, corpus, strict=True):
        assert (batched.id, batched.categories[0].name) == (whole.id, whole.categories[0].name)
        assert batched.intents[0].group == whole.intents[0].group


def test_a_words_pull_depends_on_its_own_text_alone():
    encoder, words = Encoder(tiny_bert()), ["refund", "invoice"]
    together = encoder.pulls([["parcel"] * 200, [], words])
    assert len(together) == 202
    assert together[-2:] == pytest.approx(encoder.pulls([words]), rel=0.02)


def test_sentences_that_most_categories_share_are_left_out():
    documents = {name: [f"Follow the usual script.\nAbout {name}."] for name in ("rent", "keys")}
    assert [s.text for s in categories.own_sentences(documents)[0]] == ["rent", "About rent."]


def test_feature_selection_drops_the_words_that_tell_nothing_apart(monkeypatch):
    monkeypatch.setattr(categories, "FEATURES_PER_CATEGORY", 1)
    kept = categories.select_features([["rent", "rent", "form"], ["key", "key", "form"]])
    assert kept == [["rent", "rent"], ["key", "key"]]


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("um so do do you have the form", True),
        ("what kind of permit is it", True),
        ("that was late wasn't it", True),
        ("if it breaks can you replace it", True),
        ("what they need is more staff", False),
        ("have a good day", False),
        ("which is good for us", False),
        ("oh did you", False),
        ("she said do you have the form", False),
    ],
)
def test_questions_are_known_by_word_order(text, asks):
    transcript = Transcript(parse([text])[text], [0], [""], None)
    assert by_rules(transcript)[0].tolist() == [asks]


@pytest.mark.parametrize(
    ("question", "more", "asks"),
    [
        ("what is it called", "never mind " * 2, True),
        ("what is it called", "never mind " * 10, False),
        ("can you help", "never mind " * 10, True),
    ],
)
def test_a_speaker_who_talks_on_was_only_musing(question, more, asks):
    texts = [question, more, "fine"]
    sentences = [sentence for own in parse(texts).values() for sentence in own]
    assert by_rules(Transcript(sentences, [0, 1, 2], list("aab"), None))[0][0] == asks
    assert by_rules(Transcript(sentences, [0, 1, 2], list("aaa"), None))[0][0]


def test_a_long_unpunctuated_turn_is_cut_and_loses_no_word():
    text = "i rang you about the invoice and nobody answered we want the money back " * 40
    sentences = parse([text])[text]
    assert len(sentences) > 5
    assert " ".join(sentence.text for sentence in sentences).split() == text.split()


def test_a_text_has_one_vector_whatever_is_encoded_beside_it():
    encoder = Encoder(tiny_bert())
    together = encoder.encode(["", "a late delivery", "the refund " * 300, "hello"])
    assert together[1] @ encoder.encode(["a late delivery"])[0] > 0.999
    assert together[2] @ encoder.encode(["the refund " * 300])[0] > 0.999


TEXT = st.text() | st.sampled_from(["", "?", "hi", "I need a refund. Can you help?", "😀 [SEP]"])


@settings(max_examples=8)
@given(
    st.lists(st.lists(st.builds(Turn, TEXT, st.sampled_from(["", "a"])), max_size=5), max_size=6)
)
def test_any_calls_come_back_in_order_with_all_their_text(calls):
    results = run([Call(n, own) for n, own in enumerate(calls)], categories={"the": [""]})
    assert [result.id for result in results] == list(range(len(calls)))
    for turns, result in zip(calls, results, strict=True):
        for n, turn in enumerate(turns):
            said = "".join(s.text for s in result.sentences if s.turn == n)
            assert "".join(said.split()) == "".join(turn.text.split())
        assert not any(result.sentences[n].casual for i in result.intents for n in i.sentences)


def test_adapting_saves_a_changed_encoder(tmp_path):
    effect = adapt(list(generate(30)), tiny_bert(), tmp_path)
    before, after = (Encoder(name).encode(["refund"]) for name in (tiny_bert(), str(tmp_path)))
    assert effect["calls"] == 6
    assert (before != after).any()


def test_adapting_to_a_few_calls_is_refused(tmp_path):
    with pytest.raises(InputError, match="needs 20 calls"):
        adapt([REFUND], tiny_bert(), tmp_path)


def test_gold_labels_give_the_papers_figures():
    turns = [Turn("x", gold={"intent": label}) for label in (True, True, False, None)]
    result = Insights(
        1,
        [MarkedSentence(n, "x", False, False) for n in range(4)],
        [Concept(phrase, 1, {}, [], []) for phrase in ("the invoices", "red door", "lamp")],
        [Intent([0, 2, 3], "", 1, {})],
        [Category(name, 1, {}, []) for name in ("sales", "billing")],
    )
    assert score([Call(1, turns, ["an invoice number"], ["billing"])], [result]) == {
        "intent": {"precision": 0.5, "recall": 0.5, "f1": 0.5},
        "concepts": {"precision": 0.25, "recall": 0.5, "f1": 0.333},
        "categories": {"recall at 1": 0, "recall at 2": 1, "recall at 3": 1},
    }
