from typing import Any

from django.db import models

from mlcore.corpus.spans import Span, Spans


class SpansField(models.JSONField):
    """Stored as `[[start, end, label], ...]`, and read as a tuple of spans."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Spans | None:
        rows = super().from_db_value(value, expression, connection)
        return None if rows is None else tuple(Span(*row) for row in rows)
