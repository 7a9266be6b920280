"""Keys: programs send `Authorization: Bearer KEY`; people open a link that ends in `?key=KEY`."""

import secrets

from starlette.requests import Request
from starlette.responses import RedirectResponse


def new_key() -> str:
    return secrets.token_urlsafe(24)


def holds_key(request: Request, key: str) -> bool:
    """Whether the request carries this key, in its header or in the cookie of `keep_key`."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        given = request.cookies.get(_cookie(request), "")
    return bool(key) and secrets.compare_digest(given.strip().encode(), key.encode())


def keep_key(request: Request, key: str) -> RedirectResponse | None:
    """For a link with the right `?key=`, a redirect that moves it into a cookie; else None."""
    given = request.query_params.get("key", "")
    if not (key and secrets.compare_digest(given.encode(), key.encode())):
        return None
    rest = request.url.remove_query_params("key").query
    response = RedirectResponse(f"{request.url.path}?{rest}" if rest else request.url.path, 303)
    response.set_cookie(_cookie(request), key, httponly=True, secure=request.url.scheme == "https")
    return response


def _cookie(request: Request) -> str:
    # Browsers share cookies between a host's ports, and two servers have two keys.
    return f"goeswith-key-{(request.scope.get('server') or ('', ''))[1]}"
