"""Every test here runs against a small stand-in, and against a real Label Studio if
TAGMEND_TEST_LABEL_STUDIO names its `label-studio` command."""

import json
import os
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import httpx
import pytest

from benchmarks.label_studio_server import EMAIL, TOKEN, running

COMMAND = os.environ.get("TAGMEND_TEST_LABEL_STUDIO")


class Store:
    """As much of Label Studio as the sync uses. Like it, an import ignores ids."""

    def __init__(self):
        self.projects, self.tasks, self.ids = {}, {}, count(1)

    def annotate(self, task, fields):
        annotation = {"id": next(self.ids), "completed_by": 1, "was_cancelled": False} | fields
        task["annotations"].append(annotation)
        return annotation

    def answer(self, method, path, body):
        number = int(found[0]) if (found := re.search(r"\d+", path)) else None
        match method, re.sub(r"\d+", "N", path).strip("/").removeprefix("api/"):
            case "GET", "users":
                return [{"id": 1, "email": EMAIL}]
            case "GET", "projects":
                return {"results": list(self.projects.values())}
            case "POST", "projects":
                number = next(self.ids)
                return self.projects.setdefault(number, body | {"id": number})
            case (("GET" | "PATCH"), "projects/N"):
                self.projects[number] |= body or {}
                return self.projects[number]
            case "DELETE", "projects/N":
                return self.projects.pop(number)
            case "GET", "projects/N/export":
                project = self.projects[number]
                return [task for task in self.tasks.values() if task["project"] == project["id"]]
            case "POST", "projects/N/import":
                for given in body:
                    task = given | {"id": next(self.ids), "project": number, "annotations": []}
                    self.tasks[task["id"]] = task
                    for annotation in given.get("annotations", []):
                        self.annotate(task, annotation)
                return {"task_count": len(body)}
            case (("GET" | "PATCH"), "tasks/N"):
                self.tasks[number] |= body or {}
                return self.tasks[number]
            case "DELETE", "tasks/N":
                return self.tasks.pop(number)
            case "POST", "tasks/N/annotations":
                return self.annotate(self.tasks[number], body)
            case "PATCH", "annotations/N":
                annotations = (a for task in self.tasks.values() for a in task["annotations"])
                return next(a for a in annotations if a["id"] == number).update(body) or {}
        raise KeyError(path)


@contextmanager
def stand_in():
    store = Store()

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            path, _, query = self.path.partition("?")
            status, reply = 401, {"detail": f"Invalid: {self.headers['Authorization']}"}
            if self.headers["Authorization"] == f"Token {TOKEN}":
                status, reply = 404, {"detail": "Not found."}
                with suppress(KeyError):
                    if "page=2" not in query:
                        status, reply = 200, store.answer(self.command, path, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST = do_PATCH = do_DELETE = respond  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Remote:
    """What people do in Label Studio, through its API."""

    def __init__(self, url):
        self.url, self.token, self.email = url, TOKEN, EMAIL
        self.http = httpx.Client(
            base_url=f"{url}/api/", headers={"Authorization": f"Token {TOKEN}"}, timeout=60
        )

    def call(self, method, path, body=None):
        response = self.http.request(method, path, json=body).raise_for_status()
        return response.json() if response.content else None

    def tasks(self, project_id):
        path = f"projects/{project_id}/export?exportType=JSON&download_all_tasks=true"
        return sorted(self.call("GET", path), key=lambda task: task["id"])

    def annotate(self, task, result, **fields):
        return self.call("POST", f"tasks/{task['id']}/annotations/", {"result": result, **fields})


@pytest.fixture(scope="session", params=["stand-in", "real"])
def remote(request, tmp_path_factory):
    if request.param == "real" and not COMMAND:
        pytest.skip("TAGMEND_TEST_LABEL_STUDIO is not set")
    folder = tmp_path_factory.mktemp("label-studio")
    with stand_in() if request.param == "stand-in" else running(COMMAND, folder) as url:
        yield Remote(url)
