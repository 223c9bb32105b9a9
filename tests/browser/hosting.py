"""A loopback server that behaves as GitHub Pages does: a sub-path, gzip, ETags, a 10-minute cache."""

import gzip
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from puzzle.site.serve import StaticHandler

PATH_PREFIX = "/repo/"
_COMPRESSED_SUFFIXES = (".html", ".js", ".mjs", ".css", ".json", ".svg", ".txt", ".wasm")
_SHUTDOWN_POLL_SECONDS = 0.01

_compress_body = cache(partial(gzip.compress, compresslevel=6))


class SiteServer(ThreadingHTTPServer):
    """Serves the directory `root` under `PATH_PREFIX`.

    Attributes:
        extra_files: Maps a file name to its body, as text or bytes. It overrides `root`.
        faults: Maps a path suffix to a function that takes the request handler and replaces the
            normal response.
        requests: One dict per request: `path`, `headers`, the response size in `bytes` (0 until
            a normal response starts), and the Unix time in `at`.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, root, cors):
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.root = root
        self.cors = cors
        self.extra_files = {}
        self.faults = {}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}{PATH_PREFIX}"

    def delay_response(self):
        """Run before each response. Benchmarks override this to simulate latency."""

    def write_body(self, stream, body):
        """Write `body` to `stream`. Benchmarks override this to limit bandwidth."""
        stream.write(body)

    def get_requests(self, suffix):
        """Return the requests whose path ends with `suffix`, a string or a tuple of strings."""
        return [request for request in self.requests if request["path"].endswith(suffix)]

    def is_only_pending_request(self, suffix):
        """Return whether a path with `suffix` was requested and all others have a response."""
        other_requests = (
            request for request in self.requests if not request["path"].endswith(suffix)
        )
        return bool(self.get_requests(suffix)) and all(
            request["bytes"] for request in other_requests
        )


def create_response_fault(body, content_type="text/html"):
    """Return a fault that responds with status 200 and `body`, as a school's web filter does."""

    def send_body(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", content_type)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body)

    return send_body


def stall_response(handler):
    """A fault that sends nothing until the browser closes the connection."""
    handler.rfile.read(1)
    handler.close_connection = True


def send_unavailable(handler):
    """A fault that responds with status 503."""
    handler.send_error(503)


class _RequestHandler(StaticHandler):
    server: SiteServer

    def send_response(self, code, message=None):
        self.cache_control = "max-age=600" if code in (200, 304) else "no-store"
        super().send_response(code, message)

    def send_header(self, keyword, value):
        if self.server.cors or keyword != "Access-Control-Allow-Origin":
            super().send_header(keyword, value)

    def do_GET(self):  # noqa: N802
        path = unquote(urlsplit(self.path).path)
        request = {"path": path, "headers": self.headers, "bytes": 0, "at": time.time()}
        self.server.requests.append(request)
        self.server.delay_response()
        # Iterate over a copy, because the test thread may change `faults`.
        for suffix, fault in list(self.server.faults.items()):
            if path.endswith(suffix):
                fault(self)
                return
        name = path.removeprefix(PATH_PREFIX) or "index.html"
        body = self._read_file(name) if path.startswith(PATH_PREFIX) else None
        if body is None:
            self.send_error(404)
            return
        etag = f'"{zlib.crc32(body)}"'
        if self.headers["If-None-Match"] == etag:
            request["bytes"] = len(etag)
            self.send_response(304)
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("ETag", etag)
        self.send_header("Content-Type", self.guess_type(name))
        if name.endswith(_COMPRESSED_SUFFIXES):
            body = _compress_body(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        request["bytes"] = len(body)
        self.server.write_body(self.wfile, body)

    def _read_file(self, name):
        """Return the bytes of the file `name`, or None if the server has no such file."""
        if name in self.server.extra_files:
            body = self.server.extra_files[name]
            return body.encode() if isinstance(body, str) else body
        if not self.server.root or ".." in name:
            return None
        path = Path(self.server.root, name)
        return path.read_bytes() if path.is_file() else None


@contextmanager
def serve_site(
    root=None, cors=True, server_class: type[SiteServer] = SiteServer
) -> Iterator[SiteServer]:
    """Run a `server_class` for the directory `root` on a free port, in a background thread."""
    with server_class(root, cors) as server:
        threading.Thread(
            target=server.serve_forever, args=(_SHUTDOWN_POLL_SECONDS,), daemon=True
        ).start()
        try:
            yield server
        finally:
            server.shutdown()
