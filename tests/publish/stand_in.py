"""A shop's server on loopback, which can throttle, fail and hang."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


class StandIn:
    """`fault(request)` may return "throttle", "fail", "hang", an answer of its own, or "lose",
    which carries the call out and then fails.
    """

    def __init__(self):
        self.requests, self.fault = [], lambda request: None
        self._lock, self._closed = Lock(), Event()
        shop = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                url, size = urlsplit(self.path), int(self.headers.get("content-length", 0))
                query = dict(parse_qsl(url.query))
                request = Request(
                    self.command, url.path, query, self.headers, self.rfile.read(size)
                )
                status, body, headers = shop.answer(request)
                content = body if isinstance(body, bytes) else json.dumps(body).encode()
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in (headers | {"Content-Length": len(content)}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PUT = serve

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def writes(self):
        return list(filter(self.is_write, self.requests))

    def answer(self, request):
        self.requests.append(request)
        fault = self.fault(request)
        if isinstance(fault, tuple):
            return fault
        if fault == "throttle":
            return self.throttled()
        if fault == "hang":
            self._closed.wait()
        if fault in (None, "lose"):
            with self._lock:
                answer = self.handle(request)
        return (502, b"<h1>Bad gateway</h1>", {}) if fault else answer

    def throttled(self):
        return 429, {}, {"Retry-After": "0.002"}

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
