from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """Only a token's hash is stored, so a copy of the database lets nobody in."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    # Enough of the token for its owner to recognise it.
    prefix = models.CharField(max_length=8)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"{self.prefix}…"
