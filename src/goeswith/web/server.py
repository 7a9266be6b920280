"""Making a guarded application, and running it."""

import os
import socket
from collections.abc import Collection, Mapping
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from goeswith import __version__
from goeswith.data import GoeswithError, InputError, UnknownIdError
from goeswith.web.guard import Guard, is_loopback

LOOPBACK = "127.0.0.1"


def new_app(
    *,
    any_host: bool = False,
    origins: Collection[str] = (),
    body_limits: Mapping[str, int] | None = None,
    **options: Any,
) -> FastAPI:
    """An application behind a `Guard`, whose every error is `{"detail": one sentence}`.

    Options go to FastAPI. Its own documentation pages are off: they load scripts from elsewhere.
    """
    options.setdefault("openapi_url", None)
    app = FastAPI(version=__version__, docs_url=None, redoc_url=None, **options)
    app.add_middleware(Guard, any_host=any_host, origins=origins, body_limits=body_limits or {})

    @app.exception_handler(GoeswithError)
    async def refuse(request: Request, error: GoeswithError) -> JSONResponse:
        return JSONResponse(
            {"detail": str(error)}, 404 if isinstance(error, UnknownIdError) else 422
        )

    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI's own answer repeats the input, which may be a customer's address or not be JSON.
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])).encode(errors="replace").decode()
        return JSONResponse({"detail": f"{place[:100]}: {first['msg']}."}, 422)

    return app


def listen(host: str = LOOPBACK, port: int = 0) -> socket.socket:
    """A listening socket, so that a busy port is reported at once. Port 0 takes any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"Can't listen on {host}, port {port}: {cause.lower()}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """The URL to open, without a final slash."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_public(listener: socket.socket) -> bool:
    return not is_loopback(listener.getsockname()[0])


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted. Requests are not logged: their addresses can hold keys and ids."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])
