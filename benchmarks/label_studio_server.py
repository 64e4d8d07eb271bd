"""A throwaway Label Studio on the loopback interface, for the benchmark and for the sync tests."""

import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

TOKEN = secrets.token_hex(20)
EMAIL = "tester@example.com"
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@contextmanager
def running(command: str, folder: Path) -> Iterator[str]:
    """Yields the server's address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = [
        command, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port),
        "--data-dir", str(folder), "--username", EMAIL, "--password", secrets.token_hex(8),
        "--user-token", TOKEN, "--enable-legacy-api-token",
    ]  # fmt: skip
    ours = ("DJANGO_", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            arguments, env=environment | _OFFLINE, cwd=folder, stdout=log, stderr=log
        )
    try:
        url = f"http://127.0.0.1:{port}"
        while not _is_up(url):
            if server.poll() is not None:
                raise RuntimeError(f"Label Studio did not start; see {folder / 'server.log'}")
            time.sleep(0.5)
        yield url
    finally:
        server.terminate()
        server.wait()


def _is_up(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health").is_success
    return False
