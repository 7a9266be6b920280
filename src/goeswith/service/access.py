"""Who may do what, once keys are set. It is settled before a request's body is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from goeswith.bundler import Bundler
from goeswith.data import InputError
from goeswith.review import Review
from goeswith.web.keys import holds_key, keep_key
from goeswith.web.pages import environment

_KEY = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")
_OPEN = re.compile(r"GET /(health|docs|openapi\.json)")
_STOREFRONT = re.compile(r"POST /v1/(detect|complete|rank|explain|name)|GET /v1/bundles(/.+)?")


@dataclass(frozen=True)
class Keys:
    owner: str = field(default="", repr=False)
    storefront: str = field(default="", repr=False)  # read-only, and fit to be put in a web page

    def __post_init__(self) -> None:
        if any(key and not _KEY.fullmatch(key) for key in (self.owner, self.storefront)):
            raise InputError("A key must be at least 16 letters, digits or dashes, with no spaces.")
        if self.storefront and self.owner in ("", self.storefront):
            raise InputError("GOESWITH_STOREFRONT_KEY needs a different GOESWITH_KEY beside it.")


def is_owner(request: Request) -> bool:
    return not request.scope.get("guest")


def model_for(request: Request, review: Review) -> Bundler:
    """The storefront key is public, so whoever sends it is a shopper."""
    return review.model if is_owner(request) else review.storefront


@dataclass(frozen=True)
class Access:
    app: ASGIApp
    keys: Keys
    origins: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        call = f"{request.method} {request.scope['path']}"
        # The shop's own pages may be sent the owner's cookie, but must not act on it.
        on_storefront = request.headers.get("origin") in self.origins
        if holds_key(request, self.keys.owner) and not on_storefront:
            return keep_key(request, self.keys.owner)
        request.scope["guest"] = True
        storefront = holds_key(request, self.keys.storefront)
        if _OPEN.fullmatch(call) or (storefront and _STOREFRONT.fullmatch(call)):
            return None
        if call.startswith("GET ") and not call.startswith("GET /v1/"):
            page = environment("goeswith.service", "goeswith.report").get_template("key.html")
            query = [pair for pair in request.query_params.multi_items() if pair[0] != "key"]
            asking = page.render(wrong="key" in request.query_params, query=query)
            return keep_key(request, self.keys.owner) or HTMLResponse(asking, 401)
        if storefront:
            return JSONResponse({"detail": "The storefront key can't do this."}, 403)
        detail = "Send a valid key, as `Authorization: Bearer KEY`."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
