"""Fix everywhere: the other mentions of a corrected phrase, and mending them together."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SignedInAPIView
from annotator.api.review.items import Serializer, SpanSerializer, id_field
from annotator.api.review.verdicts import OwnVerdictAPIView
from annotator.models import BulkFix
from annotator.services import access, bulk_fix

_CONTEXT_CHARACTERS = 70


class PlaceSerializer(Serializer):
    utterance = id_field()
    change = id_field(help_text="The mention is left alone if its labels have changed since.")
    start = serializers.IntegerField()


class OtherMentionSerializer(Serializer):
    place = PlaceSerializer()
    before = serializers.CharField()
    phrase = serializers.CharField()
    after = serializers.CharField()
    old = SpanSerializer(many=True, help_text="Counted from the start of the phrase.")
    new = SpanSerializer(many=True)
    caution = serializers.CharField(help_text="If not empty, why to leave it alone by default.")


class BulkFixSerializer(Serializer):
    key = serializers.UUIDField(required=False)
    places = serializers.ListField(
        child=PlaceSerializer(), write_only=True, min_length=1, max_length=bulk_fix.MAX_MENTIONS
    )
    mentions = serializers.IntegerField(read_only=True, help_text="How many were mended.")


class OtherMentionsView(OwnVerdictAPIView):
    """Up to 200 mentions that still carry the labels which this verdict corrected."""

    serializer_class = OtherMentionSerializer

    def get(self, request: Request, key: UUID) -> Response:
        mentions = [_in_context(m) for m in bulk_fix.other_mentions(self.verdict, self.role)]
        return Response({"results": OtherMentionSerializer(mentions, many=True).data})


class BulkFixView(OwnVerdictAPIView):
    """Mend the named mentions as one change."""

    serializer_class = BulkFixSerializer

    def post(self, request: Request, key: UUID) -> Response:
        body = self.valid_body()
        places = {(place["utterance"], place["change"], place["start"]) for place in body["places"]}
        fix = bulk_fix.apply(self.verdict, self.role, places, body.get("key"))
        return Response(BulkFixSerializer(fix).data)


class UndoBulkFixView(SignedInAPIView):
    """Undo a bulk fix, except in utterances that someone has worked on since."""

    serializer_class = BulkFixSerializer

    def delete(self, request: Request, key: UUID) -> Response:
        fix = get_object_or_404(BulkFix, key=key, verdict__annotator=self.user)
        access.require(self.user, fix.change.project, access.EVERYONE)
        bulk_fix.undo(fix)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _in_context(mention: bulk_fix.OtherMention) -> dict[str, Any]:
    text, start = mention.utterance.text, mention.start
    end = start + len(mention.correction.phrase)
    first, last = max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS
    return {
        "place": dict(zip(("utterance", "change", "start"), mention.place, strict=True)),
        "before": ("…" if first else "") + text[first:start],
        "phrase": text[start:end],
        "after": text[end:last] + ("…" if last < len(text) else ""),
        "old": mention.correction.old,
        "new": mention.correction.new,
        "caution": mention.caution,
    }
