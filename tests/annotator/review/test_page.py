from tests.factories import make_member, make_project
from tests.queues import make_queue


def test_the_desk_opens_only_queues_that_the_member_may_work_in(client, project, queue, ann):
    def status(queue):
        return client.get(f"/projects/calls/review/?queue={queue.pk}").status_code

    assert status(queue) == 302
    client.force_login(ann.user)
    other = make_project("other")
    assert status(queue) == 200
    assert status(make_queue(project, kind="adjudication")) == 403
    assert status(make_queue(other)) == 404
    client.force_login(make_member(other, "lead"))
    assert status(queue) == 404
