"""What the audit and the check of the test split share: queues in random order."""

from django.db import connection
from django.db.models import BigIntegerField, Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Random

from annotator.models import Queue, ReviewItem, Split, Status, Utterance

UNREAD = (Status.UNREVIEWED, Status.BULK_FIXED)


def labelled(split: Split) -> QuerySet[Utterance]:
    return split.utterances.filter(spans__isnull=False)


def unread(split: Split) -> QuerySet[Utterance]:
    """The labelled utterances that no person has judged as a whole."""
    return labelled(split).filter(status__in=UNREAD)


def not_in(queue: Queue, utterances: QuerySet[Utterance]) -> QuerySet[Utterance]:
    return utterances.filter(~Exists(queue.items.filter(utterance=OuterRef("pk"))))


def add_in_random_order(queue: Queue, utterances: QuerySet[Utterance]) -> None:
    """In one statement: `bulk_create` would hold the write lock for seconds on a test split."""
    blank = ReviewItem(queue=queue)
    columns = {
        field.attname: Value(getattr(blank, field.attname), field)
        for field in ReviewItem._meta.concrete_fields
        if not (field.null or field.primary_key)
    } | {"utterance_id": F("pk"), "rank": Cast(Random() * 2**52, BigIntegerField())}
    rows = utterances.values(**{f"item_{name}": value for name, value in columns.items()})
    select, parameters = rows.query.sql_with_params()
    names = ", ".join(map(connection.ops.quote_name, columns))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {ReviewItem._meta.db_table} ({names}) {select}", parameters)
