import pytest

from annotator.label_studio import pulling, pushing
from annotator.label_studio.server import Server
from annotator.models import LabelStudioLink
from mlcore.corpus.formats.label_studio import spans_to_results
from mlcore.detect.ranker import Ranker
from tests.annotator.services.test_ranking import queue  # noqa: F401
from tests.scans import CLEAN, scanned


@pytest.mark.django_db
def test_pulled_verdicts_choose_the_next_tasks_with_no_worker_running(remote, queue):  # noqa: F811
    server = Server(remote.url, remote.token)
    pushing.push(server, queue.project, 10)
    remote_id = LabelStudioLink.objects.get().remote_id
    answers = {}
    for task in remote.tasks(remote_id):
        clean = CLEAN[task["data"]["position"]]
        answers[task["data"]["position"]] = clean.spans
        remote.annotate(task, spans_to_results(clean.text, clean.spans))
    pulling.pull_verdicts(server, queue.project)

    pushing.push(server, queue.project, 50)

    sent = [task["data"]["position"] for task in remote.tasks(remote_id)[10:]]
    assert sent == [finding.index for finding in Ranker(scanned()).rank(answers, limit=50).findings]
