"""Queues for tests, with no scan behind them."""

from annotator.models import Queue, ReviewItem
from mlcore.corpus.spans import spans_to_dicts
from tests.factories import api_client, utterance


def make_queue(project, suggestions=None, kind="ranked", split="train"):
    """A queue of the whole split, in order. `suggestions` maps positions to markup."""
    split = project.splits.get(name=split)
    queue = Queue.objects.create(
        project=project, split=split, kind=kind, remaining=split.size, ranked_version=split.version
    )
    for row in split.utterances.order_by("position"):
        markup = (suggestions or {}).get(row.position)
        suggestion = utterance(markup).spans if markup else row.spans or ()
        differing = sorted(set(suggestion) - set(row.spans or ())) or row.spans or ()
        ReviewItem.objects.create(
            queue=queue, utterance=row, rank=row.position, suggestion=suggestion,
            suspect=differing[:1] or None, reason="The model disagrees.", error_kind="wrong type",
        )  # fmt: skip
    return queue


def spans_of(markup):
    """In the API's form."""
    return spans_to_dicts(utterance(markup).spans)


def labels_of(project, position, split="train"):
    """An utterance's current labels, as markup."""
    row = project.splits.get(name=split).utterances.get(position=position)
    text = row.text
    for start, end, label in reversed(row.spans or ()):
        text = f"{text[:start]}[{text[start:end]}]({label}){text[end:]}"
    return text


class Reviewer:
    """One person at the review API."""

    def __init__(self, project, user):
        self.user, self.client = user, api_client(user)
        self.review = f"projects/{project.slug}/review"

    def get(self, path):
        return self.client.get(f"/api/v1/{path}")

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, format="json")

    def delete(self, path):
        return self.client.delete(f"/api/v1/{path}")

    def next(self, **body):
        response = self.post(f"{self.review}/next/", **body)
        assert response.status_code in (200, 204), response.content
        return response.json() if response.content else None

    def judge(self, item, markup=None, **body):
        """Without markup, confirm the labels."""
        spans = item["spans"] if markup is None else spans_of(markup)
        return self.post(f"review-items/{item['id']}/verdict/", spans=spans, **body)
