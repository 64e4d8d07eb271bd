"""Searching utterances, changing one, inconsistent phrases and flags."""

from collections.abc import Callable

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.lead.base import LeadAPIView
from annotator.api.review.items import Serializer, SpanSerializer, id_field
from annotator.api.review.verdicts import MAX_SPANS
from annotator.models import Split, SplitName, Status, Utterance
from annotator.services import editing, flags, labels, phrases, search
from annotator.services.verdicts import ConflictError


class SplitQuerySerializer(Serializer):
    split = serializers.ChoiceField(SplitName.choices, default=SplitName.TRAIN)


class SearchQuerySerializer(SplitQuerySerializer):
    text = serializers.CharField(default="", max_length=search.MAX_QUERY_LENGTH)
    entity = serializers.CharField(default="", max_length=search.MAX_QUERY_LENGTH)
    type = serializers.CharField(default="", max_length=search.MAX_QUERY_LENGTH)
    status = serializers.ChoiceField(Status.choices, default="")
    unmarked = serializers.BooleanField(
        default=False, help_text="Find `entity` where it has no label instead."
    )


class UtteranceSerializer(Serializer):
    id = serializers.IntegerField()
    position = serializers.IntegerField()
    text = serializers.CharField()
    speaker = serializers.CharField()
    annotator = serializers.CharField()
    spans = SpanSerializer(many=True, allow_null=True)
    status = serializers.ChoiceField(Status.choices)


class RevisionSerializer(Serializer):
    id = serializers.IntegerField()
    spans = SpanSerializer(many=True, allow_null=True)
    status = serializers.ChoiceField(Status.choices)
    reason = serializers.CharField(source="change.reason")
    author = serializers.CharField(source="change.author", allow_null=True)
    created_at = serializers.DateTimeField(source="change.created_at")


class UtteranceDetailSerializer(UtteranceSerializer):
    split = serializers.CharField()
    document = serializers.CharField(allow_null=True)
    revision = serializers.SerializerMethodField(help_text="Names `spans`. Send it as `seen`.")

    def get_revision(self, utterance: Utterance) -> int:
        return utterance.revisions.get(change=utterance.change_id).pk


class EditSerializer(Serializer):
    seen = id_field(help_text="The revision that the caller saw.")
    spans = serializers.ListField(child=SpanSerializer(), max_length=MAX_SPANS)


class RevertSerializer(Serializer):
    seen = id_field(help_text="The revision that the caller saw.")
    to = id_field(help_text="The revision whose labels come back.")


class PhraseSerializer(Serializer):
    phrase = serializers.CharField()
    types = serializers.DictField(child=serializers.IntegerField(), help_text="Mentions by type.")
    unlabelled = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="Places without a label, by spelling, as last counted. If the labels have "
        "changed since, this request starts a job that counts again.",
    )


class FlagQuerySerializer(Serializer):
    resolved = serializers.BooleanField(default=False)


class FlagSerializer(Serializer):
    id = serializers.IntegerField(read_only=True)
    utterance = UtteranceSerializer(read_only=True)
    author = serializers.CharField(read_only=True)
    comment = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
    resolved_at = serializers.DateTimeField(read_only=True)


class SplitAPIView(LeadAPIView):
    def asked_split(self) -> Split:
        asked = self.valid_query(SplitQuerySerializer)
        return search.split_of(self.project, asked["split"])


class UtterancesView(LeadAPIView):
    """A split's utterances, narrowed by `text`, `entity`, `type`, `status` and `unmarked`."""

    serializer_class = UtteranceSerializer

    @extend_schema(parameters=[SearchQuerySerializer], responses=UtteranceSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        filters = self.valid_query(SearchQuerySerializer)
        split = search.split_of(self.project, filters.pop("split"))
        return self.show_page(search.utterances(split, **filters))


class UtteranceView(LeadAPIView):
    serializer_class = UtteranceDetailSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        return self.show(search.find(self.project, pk))


class HistoryView(LeadAPIView):
    """An utterance's revisions, the newest first."""

    serializer_class = RevisionSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        history = labels.history([search.find(self.project, pk)])
        return self.show_page(history.select_related("change__author").reverse())


class EditView(LeadAPIView):
    """Store new labels, and answer with the utterance. 409 if it has changed since `seen`."""

    serializer_class: type[Serializer] = EditSerializer
    change: Callable[..., None] = staticmethod(editing.edit)

    def post(self, request: Request, slug: str, pk: int) -> Response:
        utterance = search.find(self.project, pk)
        asked = self.valid_body()
        try:
            self.change(self.project, utterance, author=self.user, **asked)
        except ConflictError as conflict:
            return Response({"detail": str(conflict)}, status.HTTP_409_CONFLICT)
        return Response(UtteranceDetailSerializer(utterance).data)


class RevertView(EditView):
    """Bring back earlier labels, and answer with the utterance. 409 if it has changed."""

    serializer_class = RevertSerializer
    change = staticmethod(editing.revert)


class PhrasesView(SplitAPIView):
    """The phrases that have several types in a `split`, or a label only in some places."""

    serializer_class = PhraseSerializer

    def get(self, request: Request, slug: str) -> Response:
        split = self.asked_split()
        phrases.refresh(split)
        return self.show_page(phrases.inconsistent(split))


class FlagsView(LeadAPIView):
    """The open flags, or with `resolved=true` the others."""

    serializer_class = FlagSerializer

    def get(self, request: Request, slug: str) -> Response:
        asked = self.valid_query(FlagQuerySerializer)
        return self.show_page(flags.of(self.project, **asked))


class ResolveFlagView(LeadAPIView):
    serializer_class = FlagSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        flag = get_object_or_404(self.project.flags, pk=pk)
        flags.resolve(flag)
        return self.show(flag)
