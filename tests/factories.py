"""Small projects for tests. `"ring [Northwind](ORG) today"` is an utterance with one span."""

import re

from django.contrib.auth.models import User
from rest_framework.test import APIClient

from annotator.models import Change, Document, Membership, Mention, Revision, Utterance
from annotator.services import accounts, labels, projects
from mlcore.corpus import utterance as central
from mlcore.corpus.spans import Span

TYPES = ["GPE", "ORG", "PER", "PROD"]
PASSWORD = "a-test-password"


def utterance(markup, **fields):
    text, spans = "", []
    for plain, phrase, label in re.findall(r"(.*?)(?:\[([^\]]+)\]\(([\w-]+)\)|$)", markup, re.S):
        text += plain + phrase
        if label:
            spans.append(Span(len(text) - len(phrase), len(text), label))
    return central.Utterance(text, tuple(spans), **fields)


def make_project(slug="calls", **splits):
    """`splits` maps a split's name to its utterances, as markup or in the central form."""
    project = projects.create(slug, entity_types=TYPES)
    for name, items in splits.items():
        add_utterances(project, name, items)
    return project


def add_utterances(project, split_name, items):
    split = project.splits.get(name=split_name)
    with labels.locked(project):
        change = Change(project=project, reason="import")
        labels.publish(change, [split.pk])
        for item in items:
            u = utterance(item) if isinstance(item, str) else item
            document = None
            if u.document:
                document = Document.objects.get_or_create(project=project, name=u.document)[0]
            row = Utterance.objects.create(
                split=split, position=split.size, document=document, text=u.text, spans=u.spans,
                tokens=u.tokens, speaker=u.speaker, annotator=u.annotator, change=change,
            )  # fmt: skip
            Revision.objects.create(utterance=row, change=change, spans=u.spans)
            for start, end, label in u.spans or ():
                phrase = labels.phrase_key(u.text[start:end])
                Mention.objects.create(split=split, utterance=row, phrase=phrase, label=label)
            split.size += 1
        split.save(update_fields=["size"])


def make_member(project, role="annotator", name=None):
    user = User.objects.create_user(name or role, password=PASSWORD)
    Membership.objects.create(project=project, user=user, role=role)
    return user


def api_client(user):
    return APIClient(headers={"Authorization": f"Token {accounts.issue_token(user)}"})
