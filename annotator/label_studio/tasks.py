"""A review item as a task: the labelling config, what a task holds, and finding it again."""

from collections import defaultdict
from xml.sax.saxutils import quoteattr

from annotator.label_studio.server import Server, Task
from annotator.models import PushedItem
from mlcore.corpus.formats.label_studio import spans_to_results

# The prediction that an annotation starts from.
CURRENT = "current labels"
_SUGGESTED = "Tagmend's suggestion"
_KEY = "tagmend_key"


def labelling_config(types: list[str]) -> str:
    labels = "".join(f"<Label value={quoteattr(name)}/>" for name in types)
    return (
        f'<View><Labels name="label" toName="text">{labels}</Labels>'
        '<Text name="text" value="$text"/>'
        '<Header size="5" value="$reason"/><Header size="5" value="$suggestion"/></View>'
    )


def to_task(pushed: PushedItem) -> Task:
    item, text = pushed.item, pushed.item.utterance.text
    suggestion = ", ".join(f"{text[a:b]} ({label})" for a, b, label in item.suggestion or ())
    versions = {CURRENT: pushed.revision.spans, _SUGGESTED: item.suggestion}
    return {
        "data": {
            "text": text,
            "reason": item.reason,
            "suggestion": f"Suggestion: {suggestion or 'no entities'}",
            "position": item.utterance.position,
            _KEY: str(pushed.key),
        },
        "predictions": [
            {"model_version": version, "result": spans_to_results(text, spans or ())}
            for version, spans in versions.items()
        ],
    }


def tasks_by_key(server: Server, project_id: int) -> dict[str, list[Task]]:
    """A key has several tasks if a push was repeated while the server still worked on the first."""
    found = defaultdict(list)
    for task in server.tasks(project_id):
        # People may add tasks of their own, which have no key.
        if key := task["data"].get(_KEY):
            found[str(key)].append(task)
    return dict(found)
