import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from mlcore.errors import InputError

logger = logging.getLogger(__name__)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, RequestDataTooBig):
        detail = f"The request is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    if isinstance(error, TooManyFilesSent):
        detail = f"The request has over {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. Zip them."
        return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    if isinstance(error, InterfaceError | OperationalError):
        logger.error("The database could not be used.", exc_info=error)
        detail = "The database cannot be used just now. Try again."
        return Response(
            {"detail": detail}, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "1"}
        )
    return exception_handler(error, context)
