"""The figures of the Progress pages, and starting an audit or the check of the test split."""

from django.http import Http404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.lead.base import LeadAPIView
from annotator.api.lead.utterances import SplitAPIView
from annotator.api.review.items import Serializer
from annotator.services.progress import audits, corrections, hits, reviewers, sources, split_check


class HitsSerializer(Serializer):
    verdicts = serializers.IntegerField()
    corrections = serializers.IntegerField()
    window = serializers.IntegerField()
    curve = serializers.JSONField(
        help_text="Pairs of verdicts so far and the hit rate over the `window` that ends there."
    )


class EstimateSerializer(Serializer):
    value = serializers.FloatField()
    low = serializers.FloatField(help_text="The 95% interval's lower end.")
    high = serializers.FloatField()


class FindingSerializer(Serializer):
    found = serializers.IntegerField(help_text="Wrong in the sample.")
    at_draw = EstimateSerializer()
    mended = serializers.IntegerField()
    partly_mended = serializers.IntegerField()
    unread = serializers.IntegerField()
    remaining = EstimateSerializer()
    is_overtaken = serializers.BooleanField(help_text="More is mended than was estimated.")


class AuditSerializer(Serializer):
    size = serializers.IntegerField(source="audit.size", min_value=1, max_value=audits.MAX_SIZE)
    queue = serializers.IntegerField(source="audit.queue_id", read_only=True)
    population = serializers.IntegerField(source="audit.population", read_only=True)
    judged = serializers.IntegerField(read_only=True)
    is_outdated = serializers.BooleanField(read_only=True)
    finding = FindingSerializer(read_only=True, help_text="Null until the audit is complete.")


class SplitCheckSerializer(Serializer):
    total = serializers.IntegerField(read_only=True)
    checked = serializers.IntegerField(read_only=True)
    corrected = serializers.IntegerField(read_only=True)
    share = serializers.FloatField(read_only=True, allow_null=True)
    queue = serializers.IntegerField(source="queue.pk", read_only=True, allow_null=True)


class AgreementSerializer(Serializer):
    utterances = serializers.IntegerField()
    identical = serializers.IntegerField()
    span_f1 = serializers.FloatField(allow_null=True)
    kappa = serializers.FloatField(allow_null=True)


class ReviewerSerializer(Serializer):
    name = serializers.CharField()
    verdicts = serializers.IntegerField()
    corrections = serializers.IntegerField()
    change_rate = serializers.FloatField()
    per_hour = serializers.FloatField(allow_null=True)
    last_at = serializers.DateTimeField()


class SourceSerializer(Serializer):
    name = serializers.CharField()
    utterances = serializers.IntegerField()
    reviewed = serializers.IntegerField(source="so_far.reviewed")
    wrong = serializers.IntegerField(source="so_far.wrong")
    known_rate = serializers.FloatField(help_text="The true error rate is at least this.")
    estimate = EstimateSerializer(allow_null=True, help_text="The rate, from a complete audit.")


class TypeChangeSerializer(Serializer):
    before = serializers.CharField(allow_null=True, help_text="Null for an added span.")
    after = serializers.CharField(allow_null=True, help_text="Null for a removed span.")
    count = serializers.IntegerField()


class HitRateView(LeadAPIView):
    """How often the ranked queues' items were corrected, as review went on."""

    serializer_class = HitsSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show(hits.measure(self.project))


class AuditView(LeadAPIView):
    """The newest audit. POST draws a new one; DELETE discards one that has no result."""

    serializer_class = AuditSerializer

    def get(self, request: Request, slug: str) -> Response:
        audit = audits.newest(self.project)
        if audit is None:
            raise Http404("This project has no audit.")
        return self.show(audit)

    def post(self, request: Request, slug: str) -> Response:
        asked = self.valid_body()
        audits.start(self.project, asked["audit"]["size"])
        return self.show(audits.newest(self.project), status.HTTP_201_CREATED)

    def delete(self, request: Request, slug: str) -> Response:
        audits.discard(self.project)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SplitCheckView(LeadAPIView):
    """How much of the test split has been checked. POST queues the rest, in random order."""

    serializer_class = SplitCheckSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show(split_check.status(self.project))

    def post(self, request: Request, slug: str) -> Response:
        split_check.start(self.project)
        return self.get(request, slug)


class AgreementView(LeadAPIView):
    """Agreement between second opinions and the verdicts that they repeat."""

    serializer_class = AgreementSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show(reviewers.agreement(self.project))


class ReviewersView(LeadAPIView):
    """Each reviewer's throughput and change rate."""

    serializer_class = ReviewerSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show_page(reviewers.measure(self.project))


class SourcesView(LeadAPIView):
    """The error rate of each original annotator of the training split."""

    serializer_class = SourceSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.show_page(sources.measure(self.project))


class ChangesView(SplitAPIView):
    """Which types were changed into which in a `split`. One type twice is a moved boundary."""

    serializer_class = TypeChangeSerializer

    def get(self, request: Request, slug: str) -> Response:
        counts = corrections.by_type(corrections.count(self.asked_split())).most_common()
        return self.show_page(
            [{"before": old, "after": new, "count": count} for (old, new), count in counts]
        )
