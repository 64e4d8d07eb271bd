"""A review item as the API shows it."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.api.base import shared
from annotator.models import Queue, ReviewItem, Revision, Utterance
from annotator.prepared import Prepared
from annotator.services import opinions
from mlcore.corpus import utterance as central
from mlcore.corpus.corrections import differences
from mlcore.corpus.spans import Span
from mlcore.corpus.tokens import split_at_spans

Serializer = serializers.Serializer[Any]

_TURNS_EACH_SIDE = 2
# Calls may be interleaved in a file. This bounds the search for a neighbouring turn.
_TURN_SEARCH = 200


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


class SpanSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> Span:
        return Span(**attrs)


class TurnSerializer(Serializer):
    speaker = serializers.CharField()
    text = serializers.CharField()


class ShownUtteranceSerializer(TurnSerializer):
    position = serializers.IntegerField()
    tokens = serializers.ListField(child=serializers.CharField())
    bounds = serializers.JSONField(help_text="Each token's start and end, in code points.")
    before = TurnSerializer(many=True)
    after = TurnSerializer(many=True)


class AnswerSerializer(Serializer):
    annotator = serializers.CharField()
    spans = SpanSerializer(many=True)


class ReviewItemSerializer(Serializer):
    id = serializers.IntegerField()
    queue = serializers.IntegerField()
    kind = serializers.CharField(help_text="The kind of queue.")
    revision = serializers.IntegerField(help_text="Names `spans`. Send it back with the verdict.")
    utterance = ShownUtteranceSerializer()
    spans = SpanSerializer(many=True, allow_null=True)
    suggestion = SpanSerializer(many=True, allow_null=True)
    suspect = SpanSerializer(allow_null=True)
    error_kind = serializers.CharField(allow_null=True)
    reason = serializers.CharField(allow_null=True)
    chance = serializers.FloatField(allow_null=True, help_text="That the labels are wrong.")
    score = serializers.FloatField(allow_null=True, help_text="What the queue is ordered by.")
    answers = AnswerSerializer(many=True, help_text="The two answers of an adjudication.")
    differences = serializers.JSONField(
        help_text="Start and end of each place where the suggestion or the answers differ."
    )


def show_item(item: ReviewItem, revision: Revision) -> Any:
    """The item with the labels of `revision`. A blind queue gives nothing else away."""
    queue, utterance = item.queue, item.utterance
    shown: dict[str, Any] = {
        "id": item.pk,
        "queue": queue.pk,
        "kind": queue.kind,
        "revision": revision.pk,
        "spans": revision.spans,
        "answers": [],
    }
    if not queue.is_blind:
        shown["suggestion"] = item.suggestion
        shown["suspect"] = item.suspect[0] if item.suspect else None
        shown["error_kind"], shown["reason"] = item.error_kind, item.reason
        shown["chance"], shown["score"] = item.chance, item.score
    if queue.kind == Queue.Kind.ADJUDICATION and item.source is not None:
        shown["answers"] = opinions.answers(item.source)

    text = utterance.text
    sides = [answer.spans for answer in shown["answers"]]
    if shown.get("suggestion") is not None:
        sides = [revision.spans or (), shown["suggestion"]]
    shown["differences"] = differences(*sides) if len(sides) == 2 else []
    bounds = central.Utterance(text, revision.spans, utterance.tokens).bounds()
    bounds = split_at_spans(bounds, [span for side in sides for span in side])
    shown["utterance"] = {
        "position": utterance.position,
        "speaker": utterance.speaker,
        "text": text,
        "tokens": [text[start:end] for start, end in bounds],
        "bounds": bounds,
        "before": _turns(utterance, -1)[::-1],
        "after": _turns(utterance, +1),
    }
    return shared(ReviewItemSerializer).to_representation(shown)


def _turns(utterance: Utterance, direction: int) -> list[Utterance]:
    """The nearest turns of the same call on one side."""
    if utterance.document_id is None:
        return []
    first, last = sorted(utterance.position + direction * step for step in (1, _TURN_SEARCH))
    order = "position" if direction > 0 else "-position"
    return _turns_between.all(utterance.split_id, utterance.document_id, first, last, order=order)


@Prepared
def _turns_between(
    split: int, document: int, first: int, last: int, *, order: str
) -> QuerySet[Utterance]:
    turns = Utterance.objects.filter(split=split, document=document, position__range=(first, last))
    return turns.order_by(order).only("speaker", "text")[:_TURNS_EACH_SIDE]
