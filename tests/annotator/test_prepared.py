from datetime import timedelta

import pytest
from django.db.models.functions import Length
from django.utils import timezone

from annotator.models import Change, Utterance
from annotator.prepared import Prepared, save_fields
from tests.factories import make_project, utterance

pytestmark = pytest.mark.django_db


@pytest.fixture
def split():
    texts = ["ring [elm](ORG)", "100% 'sure'", "bye [ana](PER)", "bye"]
    return make_project(train=texts).splits.get(name="train")


def others(split, text, *without, order):
    rows = Utterance.objects.filter(split=split).exclude(text=text).exclude(position__in=without)
    return rows.select_related("change__project").annotate(length=Length("text")).order_by(order)


def described(rows):
    return [
        (row.pk, row.spans, row.extra, row.length, row.change.created_at, row.change.project.key)
        for row in rows
    ]


def test_a_prepared_query_gives_what_its_queryset_gives(split, django_assert_num_queries):
    prepared = Prepared(others)
    for values in [("",), ("100% 'sure'",), ("bye", 0), ("", 1, 2), ("bye", 3, 0), ("", 0)]:
        for order in ("position", "-position"):
            expected = described(others(split.pk, *values, order=order))
            with django_assert_num_queries(1):
                assert described(prepared.all(split.pk, *values, order=order)) == expected != []


def test_a_time_is_compared_as_the_database_stores_it(split):
    since = Prepared(lambda moment: Change.objects.filter(created_at__gte=moment))
    change = Change.objects.get()
    elsewhere = change.created_at.astimezone(timezone.get_fixed_timezone(180))
    assert since.first(elsewhere) == change
    assert since.first(elsewhere + timedelta(microseconds=1)) is None


def test_saving_fields_leaves_other_fields_and_rows_alone(split):
    first, second, *_ = split.utterances.order_by("position")
    first.spans, first.text, second.spans = None, "not saved", utterance("[100%](ORG)").spans
    save_fields([first, second], "spans")
    stored = list(split.utterances.order_by("position").values_list("text", "spans"))
    assert stored[:2] == [("ring elm", None), ("100% 'sure'", second.spans)]
    assert stored[2] == ("bye ana", utterance("bye [ana](PER)").spans)
    assert split.utterances.filter(spans__isnull=True).count() == 1
