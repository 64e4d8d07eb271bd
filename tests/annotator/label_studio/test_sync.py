import io

import pytest
from django.core.management import call_command

from annotator.label_studio import pulling, pushing
from annotator.label_studio.server import Server
from annotator.label_studio.tasks import CURRENT, labelling_config
from annotator.models import LabelStudioLink, Project, Verdict
from annotator.services import leases, verdicts
from mlcore.corpus.formats.label_studio import spans_to_results
from mlcore.errors import InputError
from tests.factories import make_member, make_project, utterance
from tests.queues import labels_of, make_queue

pytestmark = pytest.mark.django_db
GIVEN, MENDED, OTHER = (f"😀 ring [Northwind]({label}) now" for label in ("PER", "ORG", "PROD"))


def results(markup):
    labelled = utterance(markup)
    return spans_to_results(labelled.text, labelled.spans)


@pytest.fixture
def server(remote):
    return Server(remote.url, remote.token)


def queued(size):
    project = make_project(train=[GIVEN] * size)
    make_queue(project, dict.fromkeys(range(size), MENDED))
    return project


def tasks_of(remote):
    return remote.tasks(LabelStudioLink.objects.get().remote_id)


@pytest.fixture
def pushed(server, remote):
    project = queued(3)
    pushing.push(server, project, 3)
    return project, tasks_of(remote)


def judge_here(project, markup):
    item = leases.newest_ranked_queue(project).items.get(utterance__position=0)
    verdicts.record(item, make_member(project), utterance(markup).spans)


def test_a_projects_labels_are_pulled_and_pulled_again_without_doubling(server, remote):
    config = labelling_config(["PER", "ORG"])
    number = remote.call("POST", "projects/", {"title": "theirs", "label_config": config})["id"]
    task = {"data": {"text": utterance(GIVEN).text}}
    labelled = task | {"annotations": [{"result": results(GIVEN)}]}
    remote.call("POST", f"projects/{number}/import", [labelled] * 130 + [task])

    first = pulling.pull_labels(server, number, "calls")
    remote.annotate(remote.tasks(number)[-1], results(MENDED))
    second = pulling.pull_labels(server, number, "calls")

    assert (first.added, first.notes["utterances not labelled yet"]) == (131, 1)
    assert (second.added, second.updated, second.unchanged) == (0, 1, 130)
    assert [labels_of(Project.objects.get(), position) for position in (0, 130)] == [GIVEN, MENDED]


def test_the_commands_push_a_queue_and_pull_its_verdicts(remote, settings):
    settings.LABEL_STUDIO_URL, settings.LABEL_STUDIO_TOKEN = remote.url, remote.token
    project = queued(130)

    def run(*arguments):
        call_command("labelstudio", *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    assert run("push", "calls", "--count", "120").startswith("Sent 120 tasks. 120 are waiting")
    assert run("push", "calls", "--count", "120").startswith("Sent 0 tasks. 120 are waiting")
    tasks = tasks_of(remote)
    remote.annotate(tasks[0], results(GIVEN))
    remote.annotate(tasks[1], [], was_cancelled=True)
    remote.annotate(tasks[119], results(MENDED))

    assert "2 stored, 0 known already, 1 skipped, 117 waiting, 0 not" in run("verdicts", "calls")
    assert "0 stored, 2 known already" in run("verdicts", "calls")
    assert [labels_of(project, position) for position in (0, 1, 119)] == [GIVEN, GIVEN, MENDED]
    assert [(v.is_correction, v.annotator.is_active) for v in Verdict.objects.order_by("pk")] == [
        (False, False),
        (True, False),
    ]
    assert remote.email in Verdict.objects.first().annotator.username
    assert run("push", "calls", "--count", "120").startswith("Sent 3 tasks. 120 are waiting")


def test_a_task_starts_from_the_current_labels_and_carries_the_suggestion(remote, pushed):
    _, tasks = pushed
    task = remote.call("GET", f"tasks/{tasks[0]['id']}/")
    versions = {one["model_version"]: one["result"] for one in task["predictions"]}
    assert versions.pop(CURRENT) == results(GIVEN)
    assert list(versions.values()) == [results(MENDED)]
    assert task["data"]["suggestion"] == "Suggestion: Northwind (ORG)"
    assert remote.call("GET", f"projects/{task['project']}/")["model_version"] == CURRENT


def test_pushed_items_are_not_served_here(server):
    project = queued(3)
    pushing.push(server, project, 2)
    item = leases.next_item(leases.newest_ranked_queue(project), make_member(project))
    assert item.utterance.position == 2


@pytest.mark.parametrize("step", ["create_project", "add_tasks"])
@pytest.mark.parametrize("arrives", [False, True])
def test_an_interrupted_push_is_finished_by_the_next(server, remote, monkeypatch, step, arrives):
    project, real = queued(3), getattr(server, step)
    projects_before = len(remote.call("GET", "projects/")["results"])

    def interrupted(*arguments, **fields):
        if arrives:
            real(*arguments, **fields)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(server, step, interrupted)
        with pytest.raises(KeyboardInterrupt):
            pushing.push(server, project, 3)
    pushing.push(server, project, 3)

    assert [task["data"]["position"] for task in tasks_of(remote)] == [0, 1, 2]
    assert len(remote.call("GET", "projects/")["results"]) == projects_before + 1


def test_copies_of_a_task_are_removed_unless_someone_has_annotated_them(server, remote, pushed):
    project, tasks = pushed
    server.add_tasks(tasks[0]["project"], [{"data": task["data"]} for task in tasks])
    remote.annotate(tasks_of(remote)[3], results(MENDED))
    pushing.push(server, project, 2)
    assert sorted(task["data"]["position"] for task in tasks_of(remote)) == [0, 1, 2]
    assert pulling.pull_verdicts(server, project).counts["stored"] == 1


def test_a_deleted_project_is_made_again(server, remote, pushed):
    project, tasks = pushed
    remote.call("DELETE", f"projects/{tasks[0]['project']}/")
    assert pushing.push(server, project, 3).sent == 3


def test_an_annotation_that_is_edited_changes_its_verdict(server, remote, pushed):
    project, tasks = pushed
    annotation = remote.annotate(tasks[0], results(MENDED))
    pulling.pull_verdicts(server, project)
    remote.call("PATCH", f"annotations/{annotation['id']}/", {"result": results(OTHER)})
    assert pulling.pull_verdicts(server, project).counts["stored"] == 1
    assert labels_of(project, 0) == OTHER
    assert Verdict.objects.filter(undone_at=None).count() == 1


def test_a_change_on_both_sides_is_reported_until_they_agree(server, remote, pushed):
    project, tasks = pushed
    judge_here(project, OTHER)
    annotation = remote.annotate(tasks[0], results(MENDED))
    remote.annotate(tasks[1], results(MENDED))

    for _ in range(2):
        (conflict,) = pulling.pull_verdicts(server, project).conflicts
        assert "Tagmend keeps Northwind (PROD 7-16); Label Studio has Northwind (ORG" in conflict
    assert [labels_of(project, position) for position in (0, 1)] == [OTHER, MENDED]

    remote.call("PATCH", f"annotations/{annotation['id']}/", {"result": results(OTHER)})
    assert pulling.pull_verdicts(server, project).conflicts == []


def test_annotators_who_disagree_are_reported(server, remote, pushed, monkeypatch):
    project, tasks = pushed
    remote.annotate(tasks[0], results(MENDED))
    tasks = tasks_of(remote)
    tasks[0]["annotations"].append({"completed_by": 99, "result": results(OTHER)})
    monkeypatch.setattr(server, "tasks", lambda project_id: tasks)
    (conflict,) = pulling.pull_verdicts(server, project).conflicts
    assert "annotators disagree" in conflict
    assert labels_of(project, 0) == GIVEN


def test_spaces_are_trimmed_and_bad_offsets_or_edited_text_are_reported(server, remote, pushed):
    project, tasks = pushed
    remote.annotate(tasks[0], results("😀 ring [Northwind ](ORG)now"))
    remote.annotate(tasks[1], results("😀 ring Northwind now or [later](ORG)"))
    remote.annotate(tasks[2], results(MENDED))
    remote.call("PATCH", f"tasks/{tasks[2]['id']}/", {"data": tasks[2]["data"] | {"text": "other"}})
    assert len(pulling.pull_verdicts(server, project).conflicts) == 2
    assert [labels_of(project, position) for position in range(3)] == [MENDED, GIVEN, GIVEN]


def test_a_refused_token_is_explained_and_never_repeated(remote, caplog):
    with pytest.raises(InputError, match="refuses the token") as refused:
        Server(remote.url, "not-the-token").emails()
    assert "not-the-token" not in str(refused.value) + caplog.text
    assert refused.value.__suppress_context__


@pytest.mark.parametrize(
    ("url", "token"), [("", "t"), ("http://user:secret@127.0.0.1", "t"), ("http://127.0.0.1", "")]
)
def test_an_address_and_a_token_are_needed(url, token):
    with pytest.raises(InputError, match="TAGMEND_LABEL_STUDIO_") as refused:
        Server(url, token)
    assert "secret" not in str(refused.value)


def test_tasks_that_people_added_themselves_are_left_alone(server, remote, pushed):
    own = {"data": {"text": "theirs", "reason": "", "suggestion": ""}}
    remote.call("POST", f"projects/{LabelStudioLink.objects.get().remote_id}/import", [own] * 2)
    assert pushing.push(server, pushed[0], 3).sent == 0
    assert len(tasks_of(remote)) == 5
