import gc
import threading
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from annotator.demo import create_demo
from annotator.management.base import TagmendCommand
from annotator.services import accounts, broker
from annotator.services.workers import LocalWorker
from mlcore.corpus.limits import MAX_FILE_BYTES
from mlcore.errors import InputError

_THREADS = 8


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a synthetic project to try")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--host", default="127.0.0.1", help="with 0.0.0.0, also set TAGMEND_PUBLIC_URL"
        )
        parser.add_argument(
            "--no-worker", action="store_true", help="leave jobs to `tagmend worker` elsewhere"
        )

    def handle(self, *, demo: bool, host: str, port: int, no_worker: bool, **_: Any) -> None:
        try:
            server = _create_server(host, port)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot listen on {host}:{port} ({error}). Choose another with --host or --port."
            ) from error
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            host, f"[{host}]" if ":" in host else host
        )
        settings.ALLOWED_HOSTS.append(name)
        address = f"http://{name}:{port}/"
        if demo:
            create_demo()
        password = accounts.create_first_administrator()
        with LocalWorker(is_wanted=not no_worker) as worker:
            worker.keep_running()
            # Loaded now, so that the first request and the first verdict do not wait for them.
            import_module(settings.ROOT_URLCONF)
            broker.celery_app()
            # Otherwise each full collection walks all these modules, and stalls a request.
            gc.freeze()
            threading.Thread(target=server.run, daemon=True).start()
            self.stdout.write(f"Tagmend is at {settings.PUBLIC_URL.geturl() or address}")
            if password:
                self.stdout.write(f"User: {accounts.FIRST_ADMINISTRATOR}\nPassword: {password}")
                self.say("The password is shown only once. `tagmend changepassword` sets another.")
            self.stdout.flush()
            worker.supervise()
            server.task_dispatcher.shutdown()


def _create_server(host: str, port: int) -> Any:
    proxy = {
        "trusted_proxy": settings.PROXY_ADDRESS,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    return create_server(
        get_wsgi_application(),
        host=host,
        port=port,
        ident="Tagmend",
        threads=_THREADS,
        # A browser keeps several connections open, and select() stops at 1,024.
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=MAX_FILE_BYTES,
        **(proxy if settings.BEHIND_TLS else {}),
    )
