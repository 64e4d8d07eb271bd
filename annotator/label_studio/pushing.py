"""Sending the top of a review queue to Label Studio."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from annotator.label_studio.access import one_at_a_time, stand_in
from annotator.label_studio.server import NotFoundError, Server, Task
from annotator.label_studio.tasks import CURRENT, labelling_config, tasks_by_key, to_task
from annotator.models import LabelStudioLink, Project, PushedItem, Queue, ReviewItem, Status
from annotator.services import leases, ranking
from mlcore.errors import InputError
from mlcore.progress import Progress, portion, silent

# How long pushed items are kept from Tagmend's own annotators. Each push renews it.
LEASE = timedelta(days=7)
_TASKS_PER_REQUEST = 100
_MAX_TITLE = 50
# The share of a push's time that goes into choosing its items.
_CHOOSING = 0.5


@dataclass
class PushReport:
    link: LabelStudioLink
    sent: int
    waiting: int

    def __str__(self) -> str:
        return f"Sent {self.sent:,} tasks. {self.waiting:,} are waiting at {self.link}"


def push(server: Server, project: Project, count: int, progress: Progress = silent) -> PushReport:
    """Top the waiting tasks up to `count`. The server says what has arrived; we never assume it."""
    queue = leases.newest_ranked_queue(project)
    if queue is None:
        raise InputError(f"{project.slug} has no review queue. Run `tagmend scan` first.")
    with one_at_a_time(project):
        link, remote_id, there = _open_project(server, project)
        _delete_copies(server, there)
        still_needed = link.pushed.filter(
            answer__isnull=True, item__is_open=True, item__utterance__status=Status.UNREVIEWED
        ).select_related("item__utterance", "revision")
        waiting = [one for one in still_needed.order_by("pk") if not _is_done(there, one)]
        waiting += _take_items(link, queue, count - len(waiting), portion(progress, 0, _CHOOSING))
        held = ReviewItem.objects.filter(pk__in=[one.item_id for one in waiting])
        held.filter(leased_to=stand_in()).update(lease_expires_at=timezone.now() + LEASE)
        unsent = [to_task(one) for one in waiting if str(one.key) not in there]
        for start in range(0, len(unsent), _TASKS_PER_REQUEST):
            progress(_CHOOSING + (1 - _CHOOSING) * start / len(unsent), "Sending the tasks")
            server.add_tasks(remote_id, unsent[start : start + _TASKS_PER_REQUEST])
        if waiting:
            # Left to itself, Label Studio starts annotations from the last prediction it got.
            server.update_project(remote_id, model_version=CURRENT, show_collab_predictions=True)
    return PushReport(link, len(unsent), len(waiting))


def _open_project(
    server: Server, project: Project
) -> tuple[LabelStudioLink, int, dict[str, list[Task]]]:
    """The link, the id of its project, which is created if it is not there, and its tasks."""
    link = LabelStudioLink.objects.get_or_create(project=project, url=server.url)[0]
    config = labelling_config(project.entity_types)
    try:
        there = tasks_by_key(server, link.remote_id) if link.remote_id else {}
    except NotFoundError:
        link.remote_id, there = None, {}
    if link.remote_id is None:
        title, mark = f"Tagmend: {project.slug}"[:_MAX_TITLE], f"Tagmend link {link.key}"
        link.remote_id = server.find_project(title, mark) or server.create_project(
            title=title, description=mark, label_config=config
        )
        there = tasks_by_key(server, link.remote_id)
    elif link.entity_types != project.entity_types:
        server.update_project(link.remote_id, label_config=config)
    link.entity_types = project.entity_types
    link.save()
    return link, link.remote_id, there


def _delete_copies(server: Server, there: dict[str, list[Task]]) -> None:
    """Of the tasks that one item has become, only those that someone has worked on stay."""
    for key, tasks in there.items():
        if len(tasks) > 1 and PushedItem.objects.filter(key=key).exists():
            untouched = [task for task in tasks if not (task["annotations"] or task.get("drafts"))]
            for task in untouched[len(untouched) == len(tasks) :]:
                server.delete_task(task["id"])


def _is_done(there: dict[str, list[Task]], pushed: PushedItem) -> bool:
    """Annotated or skipped."""
    return any(task["annotations"] for task in there.get(str(pushed.key), []))


def _take_items(
    link: LabelStudioLink, queue: Queue, wanted: int, progress: Progress
) -> list[PushedItem]:
    if wanted > 0:
        # So that the verdicts just pulled choose these items, even with no worker running.
        ranking.catch_up(queue)
    # An utterance that was pushed from an earlier scan's queue is not asked about again.
    pushed = queue.items.filter(utterance__in=link.pushed.values("item__utterance"))
    held, user = set(pushed.values_list("pk", flat=True)), stand_in()
    taken: list[PushedItem] = []
    while len(taken) < wanted and (item := leases.next_item(queue, user, held)):
        progress(len(taken) / wanted, "Choosing the items")
        held.add(item.pk)
        taken.append(link.pushed.create(item=item, revision=leases.revision_to_judge(item)))
    return taken
