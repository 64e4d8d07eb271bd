"""The calls that we make to a Label Studio server, with failures put in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from mlcore.corpus.json_stream import read_json_values
from mlcore.errors import InputError

Task = dict[str, Any]
# An export of a large project takes minutes.
_TIMEOUT_SECONDS = 1800


class NotFoundError(InputError):
    """The project or task is not, or no longer, on the server."""


class Server:
    def __init__(self, url: str, token: str) -> None:
        parts = urlsplit(url := url.strip().rstrip("/"))
        if parts.scheme not in ("http", "https") or not parts.netloc or "@" in url or parts.query:
            raise InputError(
                "Give Label Studio's address, such as https://labels.example.com, "
                "in --url or TAGMEND_LABEL_STUDIO_URL."
            )
        if not ((token := token.strip()) and token.isascii() and token.isprintable()):
            raise InputError("Give a Label Studio token in --token or TAGMEND_LABEL_STUDIO_TOKEN.")
        try:
            from label_studio_sdk import LabelStudio  # An extra, and slow to import.
        except ImportError:
            raise InputError("This needs: pip install label-studio-sdk") from None
        self.url = url
        with self._explained():
            # A retried import makes its tasks twice, and a redirect would pass the token on.
            self._client = LabelStudio(
                base_url=url,
                api_key=token,
                timeout=_TIMEOUT_SECONDS,
                max_retries=0,
                follow_redirects=False,
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """The libraries' own messages quote headers and transcripts, so they are left out."""
        import httpx
        from label_studio_sdk.core.api_error import ApiError

        server = f"Label Studio at {self.url}"
        try:
            yield
        except ApiError as error:
            if error.status_code in (401, 403):
                raise InputError(f"{server} refuses the token. It may have expired.") from None
            if error.status_code == 404:
                raise NotFoundError(f"{server} has no such project.") from None
            raise InputError(
                f"{server} answered with status {error.status_code}. "
                "Check the address and its log. It is safe to run the command again."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise InputError(
                f"{server} gave no usable answer ({type(error).__name__}). "
                "It is safe to run the command again."
            ) from None

    @contextmanager
    def export(self, project_id: int) -> Iterator[Path]:
        """A temporary file with every task. Unlike pages, it cannot shift while it is read."""
        with NamedTemporaryFile(dir=settings.HOME, suffix=".json") as file:
            with self._explained():
                file.writelines(
                    self._client.projects.exports.download_sync(
                        project_id, export_type="JSON", download_all_tasks=True
                    )
                )
            file.flush()
            yield Path(file.name)

    def tasks(self, project_id: int) -> list[Task]:
        with self.export(project_id) as path:
            return [task for _, task in read_json_values(path, "utf-8")]

    def find_project(self, title: str, mark: str) -> int | None:
        with self._explained():
            projects = self._client.projects.list(title=title)
            return next((one.id for one in projects if mark in (one.description or "")), None)

    def create_project(self, **fields: Any) -> int:
        with self._explained():
            return int(self._client.projects.create(**fields).id)

    def update_project(self, project_id: int, **fields: Any) -> None:
        with self._explained():
            self._client.projects.update(project_id, **fields)

    def add_tasks(self, project_id: int, tasks: list[Task]) -> None:
        with self._explained():
            self._client.projects.import_tasks(project_id, request=tasks)

    def delete_task(self, task_id: int) -> None:
        with self._explained():
            self._client.tasks.delete(str(task_id))

    def emails(self) -> dict[str, str]:
        """Each user's address by their id."""
        with self._explained():
            return {str(user.id): user.email for user in self._client.users.list()}
