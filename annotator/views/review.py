from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from annotator.api.review.verdicts import MAX_COMMENT_CHARACTERS
from annotator.services import access, jobs, leases
from annotator.views.base import ProjectRequest, asked_id, project_view


@never_cache
@project_view(access.EVERYONE)
def desk(request: ProjectRequest) -> HttpResponse:
    project, queue = request.project, None
    if chosen := asked_id(request, "queue"):
        queue = get_object_or_404(project.queues, pk=chosen)
        access.require(request.user, project, leases.roles_for(queue))
    setup = {
        "project": project.slug,
        # Unsaved verdicts wait in the browser under this name. Ids alone recur in a new store.
        "owner": f"{project.pk}.{request.user.pk}.{request.user.date_joined.timestamp()}",
        "csrfToken": get_token(request),
        "queue": queue and queue.pk,
        "types": project.entity_types,
    }
    context = {"setup": setup, "comment_length": MAX_COMMENT_CHARACTERS}
    if not (queue or leases.newest_ranked_queue(project)):
        scans = [w for w in jobs.activity(project) if w.job and w.job.scan_id and not w.has_stopped]
        context |= {"awaits_scan": True, "activity": scans}
    return render(request, "desk/desk.html", context)
