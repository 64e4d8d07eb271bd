"""Timed requests to a real server, by HTTP and in Chromium."""

import re
import shutil
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from statistics import median
from urllib.parse import urlsplit

import httpx
from django.db import connections
from playwright.sync_api import sync_playwright

from benchmarks.interfaces.building import LEAD, PASSWORD, PROJECT
from benchmarks.interfaces.table import Row, request_target
from benchmarks.interfaces.watching import Watched, peak_memory

PAGES, API = f"/projects/{PROJECT}/", f"/api/v1/projects/{PROJECT}/"
_REPEATS = 3
# Milliseconds from the start of the navigation to the first frame with this element.
_SHOWN = """(selector) => new Promise((resolve) => {
    const look = () => document.querySelector(selector)
        ? resolve(performance.now()) : requestAnimationFrame(look);
    look();
})"""
_LOADED = "performance.getEntriesByType('navigation')[0].loadEventEnd"
_FILLED_BY_SCRIPT = {f"{PAGES}review/": "#item:not([hidden]) .call"}


class Web:
    """Signed in as the lead. The server has no worker, so the jobs that are started only wait."""

    def __init__(self, bench):
        self.bench, self._stack, self._page = bench, ExitStack(), None

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
        started = time.perf_counter()
        self._server = Watched(["serve", "--port", port, "--no-worker"], self.bench.folder)
        self._stack.callback(self._server.stop)
        self._server.wait_until(self._answers)
        self.bench.commands.add("serve")
        self.bench.add(Row("command", "serve, until ready", time.perf_counter() - started))
        self.sign_in()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def sign_in(self):
        self.submit("/login/", {"username": LEAD, "password": PASSWORD}, note="hashes a password")

    def _answers(self):
        with suppress(httpx.TransportError):
            return self._http.get("/login/").is_success
        return False

    def fetch(self, method, path, **sent):
        """Without timing it."""
        return self._http.request(method, path, headers=self._headers(), **sent)

    def read(self, path):
        """A page is loaded in Chromium, and anything else by HTTP. Forms' actions are left out."""
        name = _name("GET", path)
        in_browser = self.bench.wants(f"Chromium {name}")
        if not (in_browser or self.bench.wants(f"{_interface('GET', path)} {name}")):
            return
        response, first = self._request("GET", path)
        if response.status_code == httpx.codes.METHOD_NOT_ALLOWED:
            return
        self._check(response)
        if "Content-Disposition" in response.headers:
            self.bench.add(first)
            return
        rows = [self._request("GET", path)[1] for _ in range(_REPEATS)]
        self.bench.add(_typical(rows, first))
        if "html" in response.headers["Content-Type"] and in_browser:
            first, *rows = (self._load(path) for _ in range(1 + _REPEATS))
            self.bench.add(_typical(rows, first))

    def call(self, method, path, body=None, **options):
        """One request. Returns its answer, if that is JSON."""
        response = self._once(method, path, json=body, **options)
        return response.json() if "json" in response.headers.get("Content-Type", "") else None

    def submit(self, path, data=None, **options):
        """A page's form, without the page that follows it."""
        self._once("POST", path, data=data, **options)
        refusal = re.search(r'class="(?:[^"]* )?error[ "].{0,300}', self.fetch("GET", "/").text)
        if refusal:
            raise RuntimeError(f"{path} was refused: {refusal[0]}")

    def _once(self, method, path, *, note="", is_bulk=False, starts_a_job=False, **sent):
        response, row = self._request(method, path, **sent)
        self._check(response)
        row.note, row.repeats = note, None if is_bulk else row.repeats
        if starts_a_job:
            row.target, row.note = None, "starts a job"
        self.bench.add(row)
        return response

    def _check(self, response):
        request = response.request
        if response.is_error:
            raise RuntimeError(f"{request.method} {request.url}: {response.status_code}")
        self.bench.requests.add((request.method, request.url.path))

    def _request(self, method, path, **sent):
        row = Row(_interface(method, path), _name(method, path), 0)
        with (
            self._watching(row) as started,
            self._http.stream(method, path, headers=self._headers(), **sent) as response,
        ):
            if "Content-Disposition" not in response.headers:
                response.read()
                return response, row
            chunks = response.iter_raw()
            size = len(next(chunks, b""))
            first_byte = time.perf_counter() - started
            size += sum(map(len, chunks))
        # The browser shows a download's progress, so what counts is how soon it starts.
        row.note = f"to the first byte; all {size / 1e6:,.1f} MB take {row.seconds:.2f} s"
        row.seconds, row.repeats = first_byte, None
        return response, row

    def _load(self, path):
        page, row = self._browser_page(), Row("Chromium", _name("GET", path), 0)
        with self._watching(row):
            page.goto(str(self._http.base_url.join(path)))
            selector = _FILLED_BY_SCRIPT.get(path)
            milliseconds = page.evaluate(_SHOWN, selector) if selector else page.evaluate(_LOADED)
        # A page's scripts go on asking after it is shown, so the count would be a matter of luck.
        row.seconds, row.queries, row.repeats = milliseconds / 1000, None, None
        return row

    @contextmanager
    def _watching(self, row):
        server = self._server
        earlier, cpu = server.count_queries(), server.cpu_seconds()
        with peak_memory(server.process) as peak:
            started = time.perf_counter()
            yield started
            row.seconds = time.perf_counter() - started
        queries = server.queries_since(earlier)
        row.cpu_seconds, row.peak_bytes = server.cpu_seconds() - cpu, peak.bytes
        row.queries, row.repeats = queries.total(), max(queries.values(), default=0)
        row.target = request_target(self.bench.size)

    def _headers(self):
        return {"X-CSRFToken": self._http.cookies.get("csrftoken", "")}

    def _browser_page(self):
        if self._page is None:
            chromium = self._stack.enter_context(sync_playwright()).chromium
            # Within Playwright's event loop Django has another connection, which must not outlive
            # this size's database.
            self._stack.callback(connections.close_all)
            self._page = chromium.launch(executable_path=shutil.which("chromium")).new_page()
            address, cookies = str(self._http.base_url), self._http.cookies.items()
            self._page.context.add_cookies(
                [{"name": name, "value": value, "url": address} for name, value in cookies]
            )
        return self._page


def _typical(rows, first):
    row = sorted(rows, key=lambda row: row.seconds)[len(rows) // 2]
    row.first_seconds, row.cpu_seconds = first.seconds, median(row.cpu_seconds for row in rows)
    row.peak_bytes = max(one.peak_bytes for one in [first, *rows])
    return row


def _interface(method, path):
    if path.startswith("/api/v1/"):
        return "API"
    return "admin" if path.startswith("/admin/") else "page" if method == "GET" else "form"


def _name(method, path):
    """The same at every size, so without ids."""
    address = urlsplit(path)
    place = re.sub(r"/(\d+|[0-9a-f-]{36})(?=/)", "/N", address.path).replace("/api/v1", "")
    query = re.sub(r"(first|second|page)=\d+", r"\1=N", address.query)
    name = re.sub(r"^/projects/\w+/", "…/", place) + (f"?{query}" if query else "")
    return name if method == "GET" else f"{method} {name}"
