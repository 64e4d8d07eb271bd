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
from mlcore.errors import InputError

_THREADS = 8


class Command(TagmendCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a synthetic project to try")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")

    def handle(self, *, demo: bool, host: str, port: int, **_: Any) -> None:
        try:
            server = create_server(
                get_wsgi_application(), host=host, port=port, threads=_THREADS, ident="Tagmend"
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot listen on {host}:{port} ({error}). Choose another with --host or --port."
            ) from error
        if demo:
            create_demo()
        password = accounts.create_first_administrator()
        with LocalWorker() as worker:
            worker.keep_running()
            # Loaded now, so that the first request and the first verdict do not wait for them.
            import_module(settings.ROOT_URLCONF)
            broker.celery_app()
            threading.Thread(target=server.run, daemon=True).start()
            self.stdout.write(f"Tagmend is at http://{host}:{port}/")
            if password:
                self.stdout.write(f"User: {accounts.FIRST_ADMINISTRATOR}\nPassword: {password}")
                self.say("The password is shown only once. `tagmend changepassword` sets another.")
            self.stdout.flush()
            worker.supervise()
            server.task_dispatcher.shutdown()
