"""What the audit and the check of the test split share: queues in random order."""

import random

from django.db import connection
from django.db.models import BigIntegerField, F, Q, QuerySet, Value
from django.db.models.functions import Cast, Random

from annotator.models import Queue, ReviewItem, Split, Status, Utterance

UNREAD = (Status.UNREVIEWED, Status.BULK_FIXED)
# Weeks of review, and quick to store.
MAX_ADDED = 20_000


def labelled(split: Split) -> QuerySet[Utterance]:
    return split.utterances.filter(spans__isnull=False)


def unread(split: Split) -> QuerySet[Utterance]:
    """The labelled utterances that no person has judged as a whole."""
    return labelled(split).filter(status__in=UNREAD)


def draw(split: Split, size: int) -> tuple[list[int], int]:
    """The positions of a random sample of the unread utterances, and how many are unread."""
    # The others are few, and so much quicker to list.
    others = split.utterances.filter(Q(spans__isnull=True) | ~Q(status__in=UNREAD))
    left_out = set(others.values_list("position", flat=True))
    shuffled = random.sample(range(split.size), min(split.size, size + len(left_out)))
    return [place for place in shuffled if place not in left_out][:size], split.size - len(left_out)


def add_in_random_order(queue: Queue, utterances: QuerySet[Utterance]) -> None:
    """A random `MAX_ADDED` of them, if they are more.

    In one statement: `bulk_create` would hold the write lock for seconds on a test split.
    """
    blank = ReviewItem(queue=queue)
    columns = {
        field.attname: Value(getattr(blank, field.attname), field)
        for field in ReviewItem._meta.concrete_fields
        if not (field.null or field.primary_key)
    } | {"utterance_id": F("pk"), "rank": Cast(Random() * 2**52, BigIntegerField())}
    rows = utterances.values(**{f"item_{name}": value for name, value in columns.items()})
    select, parameters = rows.order_by(F("item_rank"))[:MAX_ADDED].query.sql_with_params()
    names = ", ".join(map(connection.ops.quote_name, columns))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {ReviewItem._meta.db_table} ({names}) {select}", parameters)
