"""Storing a project's calls."""

from collections.abc import Sequence
from typing import Any

import orjson
from django.db import transaction
from more_itertools import chunked

from annotator.models import Call, CallResult, Insight, Project
from annotator.models.calls import KEY_LENGTH
from annotator.services import labels
from annotator.services.importing import staging
from mlcore.errors import InputError
from mlcore.insights import calls as central


def contents_of(calls: Sequence[central.Call]) -> dict[str, dict[str, Any]]:
    """As they are stored, by name. Apart from storing, so that no lock is held meanwhile."""
    contents: dict[str, dict[str, Any]] = {}
    for call in calls:
        content = orjson.loads(orjson.dumps(call))
        name = str(content.pop("id"))
        if not 0 < len(name) <= KEY_LENGTH:
            raise InputError(f"A call's id must have 1 to {KEY_LENGTH} characters.")
        if contents.setdefault(name, content) != content:
            raise InputError(f"Two different calls have the id {name}. Give each its own.")
    return contents


def import_calls(project: Project, contents: dict[str, dict[str, Any]]) -> int:
    """All or nothing. Returns how many were new: a call that is already there is skipped."""
    contents = contents.copy()
    with labels.locked(project):
        known = [name for name in project.calls.values_list("name", flat=True) if name in contents]
        for names in chunked(known, 500):
            for row in project.calls.filter(name__in=names):
                if contents.pop(row.name) != row.content:
                    raise InputError(
                        f"The project has a different call with the id {row.name}. "
                        "Give the new call another id or file name, or delete the old one."
                    )
        rows = (Call(project=project, name=name, content=own) for name, own in contents.items())
        return len(Call.objects.bulk_create(rows, batch_size=500))


def read(project: Project) -> dict[int, central.Call]:
    """By their keys, in the order of import."""
    calls = {}
    for row in project.calls.order_by("pk").iterator(200):
        turns = [central.Turn(**turn) for turn in row.content["turns"]]
        calls[row.pk] = central.Call(row.name, **row.content | {"turns": turns})
    return calls


@transaction.atomic
def delete_call(call: Call) -> None:
    """Groups of intents that were named after this call's words take another member's."""
    intents = Insight.objects.filter(analysis__project=call.project, kind=Insight.Kind.INTENT)
    own = list(intents.filter(call=call).values_list("text", flat=True))
    call.delete()
    staging.forget(call.project, [staging.CALLS])
    for topic in own:
        members = intents.filter(topic=topic)
        if heir := members.first():
            results = list(CallResult.objects.filter(call__in=members.values("call")))
            for intent in (intent for result in results for intent in result.data["intents"]):
                if intent["group"][:KEY_LENGTH] == topic:
                    intent["group"] = heir.text
            CallResult.objects.bulk_update(results, ["data"], batch_size=500)
            members.update(topic=heir.text)
