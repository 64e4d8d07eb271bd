"""Storing, changing and undoing verdicts. A request that is repeated has its effect once."""

from collections.abc import Iterable
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Change, Queue, ReviewItem, Revision, Utterance, Verdict
from annotator.prepared import Prepared
from annotator.services import labels, leases, opinions, rounds
from mlcore.corpus.spans import Span
from mlcore.errors import InputError


class ConflictError(InputError):
    """The labels are no longer those that the annotator saw. Nothing was written."""


class KeyTakenError(InputError):
    def __init__(self) -> None:
        super().__init__("This key belongs to another request. Choose a new one.")


def record(
    item: ReviewItem,
    user: User,
    spans: Iterable[Span],
    *,
    revision: int | None = None,
    key: UUID | None = None,
    reason: Change.Reason = Change.Reason.VERDICT,
) -> Verdict:
    """Store `user`'s verdict, in place of any that the item has.

    `revision` is the id of the labels that they saw, by default those that were last served.
    Only naming the current revision replaces another person's verdict.
    """
    queue, project = item.queue, item.queue.project
    with labels.locked(project):
        if key and (repeated := _with_key.first(key.hex)):
            if (repeated.item_id, repeated.annotator_id) != (item.pk, user.pk):
                raise KeyTakenError
            return repeated
        utterance = item.utterance = _utterance.get(item.utterance_id)
        given = labels.valid_spans(project, utterance, spans)
        earlier = item.standing_verdict()
        is_own = earlier is not None and earlier.annotator_id == user.pk
        if earlier and is_own and earlier.spans == given and not (key or revision):
            return earlier

        judged = leases.revision_to_judge(item)
        change = None
        if queue.kind == Queue.Kind.SECOND_OPINION:
            _check_second_opinion(item, user, earlier)
        else:
            _check_unchanged(item, user, earlier, judged, revision)
            change = labels.relabel(project, {utterance: given}, reason=reason, author=user)
        if earlier:
            _set_standing(earlier, False)
            judged = earlier.revision
        verdict = Verdict.objects.create(
            item=item,
            annotator=user,
            key=key or uuid4(),
            revision=judged,
            spans=given,
            is_correction=given != (item.suggestion if judged.spans is None else judged.spans),
            change=change,
            replaces=earlier,
        )
        leases.close(item, judged)
        opinions.follow_up(item)
        rounds.note_verdict(queue)
        return verdict


def undo(verdict: Verdict) -> None:
    """Bring back the verdict that this one replaced, or else hand the item back to its author."""
    item, project = verdict.item, verdict.item.queue.project
    with labels.locked(project):
        if item.standing_verdict() != verdict:
            return
        if verdict.change is not None:
            restorable = revisions_before(verdict.change)
            if not restorable:
                raise ConflictError("The labels have changed since, so this cannot be undone.")
            labels.restore(project, restorable, author=verdict.annotator)
            item.utterance = restorable[0].utterance
        _set_standing(verdict, False)
        if verdict.replaces is not None:
            _set_standing(verdict.replaces, True)
        else:
            item.skipped_by.remove(verdict.annotator)
            leases.lease_to(item, verdict.annotator)
        opinions.follow_up(item)


def revisions_before(change: Change) -> list[Revision]:
    """What `change` replaced, for each utterance that still is as `change` left it."""
    written = change.revisions.select_related("utterance")
    intact = {r.utterance_id: r.utterance for r in written if _is_as_in(r.utterance, r)}
    earlier = labels.history(intact).filter(change__number__lt=change.number)
    newest = {revision.utterance_id: revision for revision in earlier}
    for pk, revision in newest.items():
        revision.utterance = intact[pk]
    return list(newest.values())


@Prepared
def _utterance(pk: int) -> QuerySet[Utterance]:
    return Utterance.objects.filter(pk=pk)


@Prepared
def _with_key(key: str) -> QuerySet[Verdict]:
    return Verdict.objects.filter(key=key)


def _is_as_in(utterance: Utterance, revision: Revision) -> bool:
    # By content, so that a change that was undone again is no conflict.
    return (utterance.spans, utterance.status) == (revision.spans, revision.status)


def _check_unchanged(
    item: ReviewItem, user: User, earlier: Verdict | None, current: Revision, named: int | None
) -> None:
    if named == current.pk:
        return
    if earlier and earlier.annotator_id != user.pk:
        raise ConflictError(f"{earlier.annotator} has judged this item meanwhile.")
    revisions = Revision.objects.filter(utterance=item.utterance_id)
    if named is not None:
        seen = revisions.filter(pk=named).first()
        if seen is None:
            raise InputError(f"Revision {named} does not belong to this item's utterance.")
    elif earlier:
        seen = revisions.get(change=earlier.change_id)
    else:
        seen = current if item.served_id == current.pk else item.served or current
    if not _is_as_in(item.utterance, seen):
        who = current.change.author or "An import"
        raise ConflictError(f"{who} has changed or confirmed these labels meanwhile.")


def _check_second_opinion(item: ReviewItem, user: User, earlier: Verdict | None) -> None:
    if Verdict.objects.filter(item=item.source_id, annotator=user).exists():
        raise PermissionDenied("A second opinion must come from another annotator.")
    if earlier and earlier.annotator_id != user.pk:
        raise ConflictError("Someone else has given the second opinion meanwhile.")


def _set_standing(verdict: Verdict, stands: bool) -> None:
    verdict.undone_at = None if stands else timezone.now()
    verdict.save(update_fields=["undone_at"])
