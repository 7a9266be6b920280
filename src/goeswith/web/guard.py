"""What stands between a request and the application."""

import ipaddress
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 2**20

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


@lru_cache(64)
def is_loopback(host: str) -> bool:
    """Whether a name or address, without its port, can only mean this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Guard:
    """Refuses other sites' requests and oversized bodies, and adds the security headers."""

    app: ASGIApp
    # A site can point its own name at 127.0.0.1, so any other name needs keys to protect it.
    any_host: bool = False
    origins: Collection[str] = ()  # other sites that may call
    body_limits: Mapping[str, int] = field(default_factory=dict)  # by path, in place of MAX_BODY

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = self.body_limits.get(scope["path"], MAX_BODY)
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            return message

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app = self.app
        if refusal := self._refusal(scope["method"], headers, limit):
            app = JSONResponse({"detail": refusal.detail}, refusal.status_code)
        return await app(scope, receive_limited, send_secured)

    def _refusal(self, method: str, headers: Headers, limit: int) -> HTTPException | None:
        host = headers.get("host", "")
        if not (
            self.any_host or is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0])
        ):
            return HTTPException(403, "Without a key, this server answers only as localhost.")
        if not self.any_host and ("x-forwarded-for" in headers or "forwarded" in headers):
            return HTTPException(403, "Without a key, this server does not answer through a proxy.")
        if headers.get("origin") not in self.origins and _from_elsewhere(method, headers):
            return HTTPException(403, "Requests from other web sites are refused.")
        if int(headers.get("content-length", 0)) > limit:
            return _too_large(limit)
        return None


def _from_elsewhere(method: str, headers: Headers) -> bool:
    """Whether a browser sent this for another site. Following a link to a page is allowed."""
    if site := headers.get("sec-fetch-site"):
        following_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not following_link
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The request is larger than the limit of {limit / 2**20:,g} MB.")
