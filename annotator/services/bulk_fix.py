"""Fix everywhere: carrying a verdict's correction over to the other mentions of its phrase."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import or_
from uuid import UUID, uuid4

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Length, Replace, StrIndex
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from annotator.models import (
    BulkFix,
    Change,
    Mention,
    ReviewItem,
    Role,
    SplitName,
    Status,
    Utterance,
    Verdict,
)
from annotator.services import labels, leases, verdicts
from mlcore.corpus.corrections import Correction, apply_correction, corrections, find_places
from mlcore.corpus.spans import Spans

# One fix holds the project's lock, and a person must be able to read its list.
MAX_MENTIONS = 200
_MAX_CORRECTIONS = 20
_MAX_ROWS = 1000

# An utterance's id, the id of its newest change, and where in it the phrase starts.
Place = tuple[int, int, int]


@dataclass(frozen=True)
class OtherMention:
    utterance: Utterance
    start: int
    correction: Correction
    # Why this one is changed only if it is asked for. Empty when nothing speaks against it.
    caution: str

    @property
    def place(self) -> Place:
        return self.utterance.pk, self.utterance.change_id, self.start


def other_mentions(verdict: Verdict, role: Role) -> list[OtherMention]:
    """The mentions that still carry the labels which `verdict` corrected, the plain ones first."""
    found = _find(verdict, role)
    return sorted(found, key=lambda mention: (bool(mention.caution), mention.place))[:MAX_MENTIONS]


def apply(
    verdict: Verdict, role: Role, places: Collection[Place], key: UUID | None = None
) -> BulkFix:
    """Mend these mentions as one change, except those whose utterance has changed since."""
    project = verdict.item.queue.project
    with labels.locked(project):
        if key and (repeated := BulkFix.objects.filter(key=key).first()):
            if repeated.verdict_id != verdict.pk:
                raise verdicts.KeyTakenError
            return repeated
        verdict.refresh_from_db(fields=["undone_at"])
        found = _find(verdict, role, among=[pk for pk, _, _ in places])
        chosen = [mention for mention in found if mention.place in places]
        if not chosen:
            raise verdicts.ConflictError("All of these mentions have changed meanwhile.")
        mended: dict[Utterance, Spans] = {}
        for mention in chosen:
            spans = mended.get(mention.utterance, mention.utterance.spans or ())
            mended[mention.utterance] = apply_correction(spans, mention.correction, mention.start)
        author = verdict.annotator
        change = labels.relabel(project, mended, reason=Change.Reason.BULK_FIX, author=author)
        return verdict.bulk_fixes.create(key=key or uuid4(), change=change, mentions=len(chosen))


def undo(fix: BulkFix) -> None:
    """Restore, as one change, every utterance of the fix that nobody has worked on since."""
    project = fix.change.project
    with labels.locked(project):
        if BulkFix.objects.filter(pk=fix.pk, undone_at=None).update(undone_at=timezone.now()):
            restorable = verdicts.revisions_before(fix.change)
            if restorable:
                labels.restore(project, restorable, author=fix.change.author)


def _find(verdict: Verdict, role: Role, among: Sequence[int] = ()) -> list[OtherMention]:
    item, old = verdict.item, verdict.revision.spans
    if item.queue.is_blind or old is None or verdict.undone_at:
        return []
    made = corrections(item.utterance.text, old, verdict.spans)[:_MAX_CORRECTIONS]
    if not made:
        return []
    names = [SplitName.TRAIN, SplitName.DEV, *([SplitName.TEST] if role == Role.LEAD else [])]
    splits = list(item.queue.project.splits.filter(name__in=names).values_list("pk", flat=True))
    likely = Q(pk__in=among) if among else reduce(or_, (_may_hold(one, splits) for one in made))
    found = (
        OtherMention(row, start, correction, _caution(row, verdict))
        # Unsorted, so that the search for a common phrase stops early.
        for row in _changeable(verdict).filter(likely)[:_MAX_ROWS].iterator(MAX_MENTIONS)
        if row.split_id in splits
        for start, correction in find_places(row.central(), made)
    )
    return list(found if among else islice(found, 2 * MAX_MENTIONS))


def _may_hold(correction: Correction, splits: Sequence[int]) -> Q:
    phrase, mentions = correction.phrase, Mention.objects.filter(split__in=splits)
    if correction.old:
        start, end, label = correction.old[0]
        same = mentions.filter(phrase=labels.phrase_key(phrase[start:end]), label=label)
        return Q(pk__in=same.values("utterance"))
    # Most utterances with a name have it labelled already, and they must not fill the list.
    labelled = mentions.filter(phrase=labels.phrase_key(phrase)).values("utterance")
    twice = GreaterThan(Length("text") - Length(Replace("text", Value(phrase))), len(phrase))
    # On SQLite, `contains` ignores case.
    once = GreaterThan(StrIndex("text", Value(phrase)), 0)
    return Q(once, split__in=splits) & (~Q(pk__in=labelled) | Q(twice))


def _changeable(verdict: Verdict) -> QuerySet[Utterance]:
    in_others_hands = ReviewItem.objects.filter(
        utterance=OuterRef("pk"), lease_expires_at__gt=timezone.now()
    ).exclude(leased_to=verdict.annotator_id)
    return (
        Utterance.objects.filter(position__lt=F("split__size"), spans__isnull=False)
        .filter(~leases.awaits_audit("pk"))
        .exclude(pk=verdict.item.utterance_id)
        .annotate(is_held=Exists(in_others_hands))
        .select_related("split", "change")
    )


def _caution(row: Utterance, verdict: Verdict) -> str:
    if row.split.name == SplitName.TEST:
        return "in the test split"
    is_own_fix = row.status == Status.BULK_FIXED and row.change.author_id == verdict.annotator_id
    if row.status != Status.UNREVIEWED and not is_own_fix:
        return "already reviewed"
    return "someone is reviewing it" if getattr(row, "is_held", False) else ""
