"""How often the ranked queues' items turn out to be wrong."""

from dataclasses import dataclass

from annotator.models import Project, Queue, Verdict
from annotator.models.review import STANDING
from mlcore.review.hit_rate import hit_rate_curve, window_size


@dataclass(frozen=True)
class Hits:
    verdicts: int
    corrections: int
    window: int
    # Verdicts so far, and the hit rate over the window that ends there.
    curve: list[tuple[int, float]]

    @property
    def recent_rate(self) -> float | None:
        return self.curve[-1][1] if self.curve else None


def measure(project: Project) -> Hits:
    ranked = project.queues.filter(kind=Queue.Kind.RANKED)
    verdicts = Verdict.objects.filter(STANDING, item__queue__in=ranked).order_by("pk")
    hits = list(verdicts.values_list("is_correction", flat=True))
    return Hits(len(hits), sum(hits), window_size(len(hits)), hit_rate_curve(hits))
